-- Facts about this installation, such as which commands Discord was last sent.
CREATE TABLE facts (
    key TEXT PRIMARY KEY,
    value TEXT NOT NULL
) WITHOUT ROWID;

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
CREATE INDEX campaigns_of_server ON campaigns (server_id);
CREATE UNIQUE INDEX one_default_campaign ON campaigns (server_id) WHERE is_default;

CREATE TABLE characters (
    campaign_id INTEGER NOT NULL REFERENCES campaigns ON DELETE CASCADE,
    id INTEGER NOT NULL,
    sheet TEXT NOT NULL,                    -- sheet.Character as JSON, less its questions.
    PRIMARY KEY (campaign_id, id)
) WITHOUT ROWID;

-- Open questions. An answered one leaves its answer in the history.
CREATE TABLE questions (
    campaign_id INTEGER NOT NULL,
    character_id INTEGER NOT NULL,
    id INTEGER NOT NULL,
    position INTEGER NOT NULL,
    body TEXT NOT NULL,                     -- sheet.Question as JSON.
    PRIMARY KEY (campaign_id, character_id, id),
    FOREIGN KEY (campaign_id, character_id) REFERENCES characters ON DELETE CASCADE
) WITHOUT ROWID;

-- An action has a row for each character that it touched, or one row with no character.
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
CREATE INDEX history_of_campaign ON history (campaign_id);
CREATE INDEX history_of_action ON history (action);
CREATE INDEX history_of_button ON history (campaign_id, spends) WHERE spends IS NOT NULL;
