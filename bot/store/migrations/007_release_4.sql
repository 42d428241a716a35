-- A Redo knows its subject by a hash of every field, so it cannot outlive a release that adds one.
UPDATE history SET left_as = NULL WHERE undone_by IS NOT NULL;
-- An upload waits only for a press. Those that release 2 kept are not gzipped.
DELETE FROM uploads WHERE substr(data, 1, 2) != x'1f8b';
