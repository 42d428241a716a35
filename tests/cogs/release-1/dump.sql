-- Written by release 1: names that it told apart, and a scene's end that offers Escalate.
PRAGMA application_id = 1213353300;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE campaigns (
    id INTEGER PRIMARY KEY,
    server_id INTEGER NOT NULL,
    is_default INTEGER NOT NULL,            -- It takes every channel that is not bound.
    settings TEXT NOT NULL,                 -- campaigns.Campaign as JSON.
    house_rules TEXT NOT NULL DEFAULT '{}', -- rules.HouseRules as JSON.
    proposed_rules TEXT,                    -- House rules that wait for Apply,
    proposed_in INTEGER,                    -- and the action that proposed them.
    board_shows INTEGER,                    -- The newest action that the board has drawn.
    left_at INTEGER                         -- When the bot was found to be out of the server.
);
INSERT INTO "campaigns" VALUES(3851200031762419,1456074443980800021,1,'{"id":3851200031762419,"server":1456074443980800021,"name":"Main","is_default":true,"channels":[],"gm_users":[],"gm_roles":[],"last_gm":1456074443980800026,"board":null}','{}',NULL,NULL,NULL,NULL);
CREATE TABLE characters (
    campaign_id INTEGER NOT NULL REFERENCES campaigns ON DELETE CASCADE,
    id INTEGER NOT NULL,
    sheet TEXT NOT NULL,                    -- sheet.Character as JSON, less its questions.
    PRIMARY KEY (campaign_id, id)
) WITHOUT ROWID;
INSERT INTO "characters" VALUES(3851200031762419,170384224542,'{"id":170384224542,"name":"Mira","ratings":{"force":1,"discipline":1,"finesse":1,"guile":1,"intuition":1,"empathy":1},"player":null,"hidden":false,"retired":false,"chosen":0,"marks":{},"conditions":[],"questions":[],"actions":0,"turn_in":null}');
INSERT INTO "characters" VALUES(3851200031762419,313373199727,'{"id":313373199727,"name":"Kaʻala","ratings":{"force":1,"discipline":1,"finesse":1,"guile":1,"intuition":1,"empathy":1},"player":null,"hidden":false,"retired":false,"chosen":0,"marks":{},"conditions":[],"questions":[],"actions":0,"turn_in":null}');
INSERT INTO "characters" VALUES(3851200031762419,399977035920,'{"id":399977035920,"name":"Tobin᠎","ratings":{"force":1,"discipline":1,"finesse":1,"guile":1,"intuition":1,"empathy":1},"player":null,"hidden":false,"retired":false,"chosen":0,"marks":{},"conditions":[],"questions":[],"actions":0,"turn_in":null}');
INSERT INTO "characters" VALUES(3851200031762419,421977995083,'{"id":421977995083,"name":"Tobin","ratings":{"force":1,"discipline":1,"finesse":1,"guile":1,"intuition":1,"empathy":1},"player":null,"hidden":false,"retired":false,"chosen":0,"marks":{},"conditions":[],"questions":[],"actions":0,"turn_in":null}');
INSERT INTO "characters" VALUES(3851200031762419,457457758412,'{"id":457457758412,"name":"Kaala","ratings":{"force":1,"discipline":1,"finesse":1,"guile":1,"intuition":1,"empathy":1},"player":null,"hidden":false,"retired":false,"chosen":0,"marks":{},"conditions":[],"questions":[],"actions":0,"turn_in":null}');
INSERT INTO "characters" VALUES(3851200031762419,561779500967,'{"id":561779500967,"name":"᠎","ratings":{"force":1,"discipline":1,"finesse":1,"guile":1,"intuition":1,"empathy":1},"player":null,"hidden":false,"retired":false,"chosen":0,"marks":{},"conditions":[],"questions":[],"actions":0,"turn_in":null}');
CREATE TABLE facts (
    key TEXT PRIMARY KEY,
    value TEXT NOT NULL
) WITHOUT ROWID;
INSERT INTO "facts" VALUES('commands','481acbe7492f58df97c8094d64e1c18bc2f1bb11d990c933e7aa968eebaa4602');
CREATE TABLE history (
    id INTEGER PRIMARY KEY,
    campaign_id INTEGER NOT NULL REFERENCES campaigns ON DELETE CASCADE,
    action INTEGER NOT NULL,                -- The id of the Discord interaction.
    user_id INTEGER NOT NULL,
    at INTEGER NOT NULL,                    -- Unix time.
    kind TEXT NOT NULL,
    by_gm INTEGER NOT NULL,
    character_id INTEGER,                   -- No foreign key: an undone creation stays in the history.
    summary TEXT NOT NULL,
    audience TEXT NOT NULL,
    cause INTEGER,                          -- The action whose question this one answered.
    spends TEXT,                            -- The one-time button that it used.
    undone INTEGER NOT NULL DEFAULT 0,
    before TEXT                             -- What undo restores. NULL if nothing changed.
);
INSERT INTO "history" VALUES(1,3851200031762419,1456074443980800029,1456074443980800026,1767225600,'play',1,421977995083,'Tobin enters','all',NULL,NULL,0,'null');
INSERT INTO "history" VALUES(2,3851200031762419,1456074445658521600,1456074443980800026,1767225600,'play',1,399977035920,'Tobin᠎ enters','all',NULL,NULL,0,'null');
INSERT INTO "history" VALUES(3,3851200031762419,1456074447336243200,1456074443980800026,1767225600,'play',1,313373199727,'Kaʻala enters','all',NULL,NULL,0,'null');
INSERT INTO "history" VALUES(4,3851200031762419,1456074449013964800,1456074443980800026,1767225601,'play',1,457457758412,'Kaala enters','all',NULL,NULL,0,'null');
INSERT INTO "history" VALUES(5,3851200031762419,1456074450691686400,1456074443980800026,1767225601,'play',1,561779500967,'᠎ enters','all',NULL,NULL,0,'null');
INSERT INTO "history" VALUES(6,3851200031762419,1456074452369408000,1456074443980800026,1767225602,'play',1,170384224542,'Mira enters','all',NULL,NULL,0,'null');
INSERT INTO "history" VALUES(7,3851200031762419,1456074454047129600,1456074443980800026,1767225602,'play',1,170384224542,'Mira: Singed
New: Singed (lamp oil) · Minor · -1d Finesse
Lightly hurt by the elements; the same hazard is riskier, and neglect makes it worse.','all',NULL,NULL,0,'{"id":170384224542,"name":"Mira","ratings":{"force":1,"discipline":1,"finesse":1,"guile":1,"intuition":1,"empathy":1},"player":null,"hidden":false,"retired":false,"chosen":0,"marks":{},"conditions":[],"questions":[],"actions":0,"turn_in":null}');
INSERT INTO "history" VALUES(8,3851200031762419,1456074455724851200,1456074443980800026,1767225602,'play',1,170384224542,'The scene ends · Mira
Singed (lamp oil) clears.
Singed was ignored, so the GM may escalate it.','all',NULL,NULL,0,'{"id":170384224542,"name":"Mira","ratings":{"force":1,"discipline":1,"finesse":1,"guile":1,"intuition":1,"empathy":1},"player":null,"hidden":false,"retired":false,"chosen":0,"marks":{},"conditions":[{"id":1,"name":"Singed","tier":"minor","note":"lamp oil","penalty":["finesse"],"lasts":null,"turns":0,"turns_left":0,"remind_after":0,"remind_in":0,"counting":false,"track":null,"level":0,"box":null,"entry":{"name":"Singed","tier":"minor","meaning":"lightly hurt by the elements; the same hazard is riskier, and neglect makes it worse","shown_on":["reaction"],"upgrade":"Injured"}}],"questions":[],"actions":0,"turn_in":null}');
CREATE TABLE questions (
    campaign_id INTEGER NOT NULL,
    character_id INTEGER NOT NULL,
    id INTEGER NOT NULL,
    position INTEGER NOT NULL,
    body TEXT NOT NULL,                     -- sheet.Question as JSON.
    PRIMARY KEY (campaign_id, character_id, id),
    FOREIGN KEY (campaign_id, character_id) REFERENCES characters ON DELETE CASCADE
) WITHOUT ROWID;
CREATE INDEX campaigns_of_server ON campaigns (server_id);
CREATE UNIQUE INDEX one_default_campaign ON campaigns (server_id) WHERE is_default;
CREATE INDEX history_of_campaign ON history (campaign_id);
CREATE INDEX history_of_action ON history (action);
CREATE INDEX history_of_button ON history (campaign_id, spends) WHERE spends IS NOT NULL;
COMMIT;
