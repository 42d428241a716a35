-- Whatever an action can change and undo can restore: a character, the house rules, and so on.
CREATE TABLE subjects (
    campaign_id INTEGER NOT NULL REFERENCES campaigns ON DELETE CASCADE,
    kind TEXT NOT NULL,
    id INTEGER NOT NULL,
    body TEXT NOT NULL,                     -- JSON, of the type that its kind declares.
    tag TEXT,                               -- What its kind finds it by, if not by id.
    owner INTEGER,                          -- The character with whom it is erased.
    UNIQUE (campaign_id, kind, id)
);
CREATE INDEX subjects_of_tag ON subjects (campaign_id, kind, tag) WHERE tag IS NOT NULL;
CREATE INDEX subjects_of_owner ON subjects (campaign_id, owner) WHERE owner IS NOT NULL;

-- The few facts by which a subject is found, kept apart so that a campaign's can be read without the bodies.
CREATE TABLE listings (
    campaign_id INTEGER NOT NULL REFERENCES campaigns ON DELETE CASCADE,
    kind TEXT NOT NULL,
    id INTEGER NOT NULL,
    listing TEXT NOT NULL,                  -- JSON, of the type that its kind declares.
    PRIMARY KEY (campaign_id, kind, id)
) WITHOUT ROWID;

INSERT INTO subjects (campaign_id, kind, id, body)
SELECT campaign_id, 'character', id, json_set(sheet, '$.questions', json((
    SELECT '[' || coalesce(group_concat(body), '') || ']' FROM (
        SELECT body FROM questions
        WHERE questions.campaign_id = characters.campaign_id AND character_id = characters.id ORDER BY position
    )
))) FROM characters;

INSERT INTO listings (campaign_id, kind, id, listing)
SELECT campaign_id, kind, id, json_array(
    id,
    json_extract(body, '$.name'),
    json_extract(body, '$.player'),
    json(json_type(body, '$.hidden')),
    json(json_type(body, '$.retired')),
    json_extract(body, '$.chosen'),
    json_extract(body, '$.turn_in'),
    json((SELECT json_group_array(json_extract(value, '$.id')) FROM json_each(subjects.body, '$.questions'))),
    NULL,
    json((SELECT json_group_array(json_extract(value, '$.cause')) FROM json_each(subjects.body, '$.questions')))
) FROM subjects;

INSERT INTO subjects (campaign_id, kind, id, body)
SELECT id, 'rules', 0, house_rules FROM campaigns WHERE house_rules != '{}';

DROP TABLE questions;
DROP TABLE characters;

-- A campaign that was deleted belongs to server 0 until the last of its rows is erased.
-- `house_rules` and `board_shows` are no longer read. SQLite can drop a column only from 3.35.
UPDATE campaigns SET house_rules = '{}';

-- A row is about one subject, or with no id about the action as a whole. `before` is either the subject as it was, or
-- a list of the edits that turn it back.
ALTER TABLE history RENAME COLUMN character_id TO subject_id;
ALTER TABLE history ADD COLUMN subject_kind TEXT NOT NULL DEFAULT 'character';
UPDATE history SET subject_kind = 'rules', subject_id = 0 WHERE subject_id IS NULL AND before IS NOT NULL;

ALTER TABLE history ADD COLUMN whom TEXT;          -- The mention of a user or a role that the action was about.
ALTER TABLE history ADD COLUMN undone_by INTEGER;  -- While it can be redone: the undo,
ALTER TABLE history ADD COLUMN after TEXT;         -- the edits that lead forward again,
ALTER TABLE history ADD COLUMN left_as INTEGER;    -- and a fingerprint of the subject that they fit.
CREATE INDEX history_of_undo ON history (undone_by) WHERE undone_by IS NOT NULL;

-- The public messages that show live cards.
CREATE TABLE copies (
    message_id INTEGER PRIMARY KEY,
    campaign_id INTEGER NOT NULL REFERENCES campaigns ON DELETE CASCADE,
    channel_id INTEGER NOT NULL,
    card TEXT NOT NULL,                     -- Its key.
    shows INTEGER,                          -- A fingerprint of what the message holds, if that is known.
    is_open INTEGER NOT NULL,               -- Whether its card still waits for something.
    behind INTEGER NOT NULL                 -- The changes since it was last compared with a fresh drawing.
);
CREATE INDEX copies_of_card ON copies (campaign_id, card);
CREATE INDEX copies_open ON copies (campaign_id) WHERE is_open;
CREATE INDEX copies_behind ON copies (campaign_id) WHERE behind > 0;

INSERT OR IGNORE INTO copies (message_id, campaign_id, channel_id, card, is_open, behind)
SELECT json_extract(settings, '$.board.message'), id, json_extract(settings, '$.board.channel'),
    CASE json_extract(settings, '$.board.trouble') WHEN '' THEN 'board/0/0' ELSE 'old-board' END, 1, 1
FROM campaigns WHERE json_type(settings, '$.board') = 'object';

-- A campaign's file that waits for the GM to say where it goes.
CREATE TABLE uploads (
    campaign_id INTEGER PRIMARY KEY REFERENCES campaigns ON DELETE CASCADE,
    action INTEGER NOT NULL,
    data BLOB NOT NULL
);

-- With these, no query has to read past other people's rows in a long history.
DROP INDEX history_of_campaign;
CREATE INDEX history_of_audience ON history (campaign_id, audience);
CREATE INDEX history_of_user ON history (campaign_id, user_id, kind) WHERE NOT undone;
CREATE INDEX history_of_subject ON history (campaign_id, subject_id, audience) WHERE subject_id IS NOT NULL;
CREATE INDEX history_of_actor ON history (campaign_id, user_id) WHERE audience = 'actor';
CREATE INDEX history_of_changes ON history (campaign_id, subject_id) WHERE before IS NOT NULL AND NOT undone;
CREATE INDEX history_of_cause ON history (cause) WHERE cause IS NOT NULL;
