-- A Redo knows its subject by a hash of every field, so it cannot outlive a release that adds one.
UPDATE history SET left_as = NULL WHERE undone_by IS NOT NULL;
-- An upload waits only for a press. Those that release 2 kept are not gzipped.
DELETE FROM uploads WHERE substr(data, 1, 2) != x'1f8b';
-- A listing now ends with the Downtime actions that are left. Earlier releases wrote fewer of the entries before it.
UPDATE listings SET listing = json_array(
    json_extract(listing, '$[0]'), json_extract(listing, '$[1]'), json_extract(listing, '$[2]'),
    json(json_type(listing, '$[3]')), json(json_type(listing, '$[4]')), json_extract(listing, '$[5]'),
    json_extract(listing, '$[6]'), json_extract(listing, '$[7]'), json_extract(listing, '$[8]'),
    json(coalesce(json_extract(listing, '$[9]'), '[]')), coalesce(json_extract(listing, '$[10]'), 0),
    coalesce(json_extract(listing, '$[11]'), 0), coalesce(json_extract(listing, '$[12]'), 0),
    json(coalesce(json_type(listing, '$[13]'), 'false')), coalesce(json_extract(listing, '$[14]'), 0),
    json(coalesce(json_type(listing, '$[15]'), 'false')), json(coalesce(json_type(listing, '$[16]'), 'false')),
    coalesce(json_extract(listing, '$[17]'), 0), json(coalesce(json_type(listing, '$[18]'), 'false')),
    json(coalesce(json_extract(listing, '$[19]'), '[]')), coalesce(json_extract(listing, '$[20]'), 'retires'),
    (SELECT coalesce(json_extract(body, '$.actions'), 0) FROM subjects
        WHERE (campaign_id, kind, id) = (listings.campaign_id, listings.kind, listings.id))
);

-- Tags now say all that privacy needs of an ended scene or a witness, so that neither has to be loaded.
UPDATE subjects SET tag = 'private/0' WHERE kind = 'scene' AND tag = 'open' AND json_type(body, '$.is_open') = 'false';
UPDATE subjects SET tag = tag || '/' || json_extract(body, '$.scene') WHERE kind = 'witness';

-- A recap's tag now sorts it by when it ended.
UPDATE subjects SET tag = printf('%020d', json_extract(body, '$.action')) || coalesce(tag, '') WHERE kind = 'recap';

-- The whole table plays where the board is.
UPDATE campaigns SET settings = json_set(settings, '$.open_places', json_array(json_extract(settings, '$.board.channel')))
WHERE json_extract(settings, '$.board.channel') IS NOT NULL;

-- A character's offers are found without reading their lines in the story.
DROP INDEX subjects_of_owner;
CREATE INDEX subjects_of_owner ON subjects (campaign_id, owner, kind) WHERE owner IS NOT NULL;
