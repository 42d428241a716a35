ALTER TABLE history ADD COLUMN press INTEGER;  -- A fingerprint of the press that made the action, so that it counts once.
ALTER TABLE history ADD COLUMN note TEXT;      -- The note that was given, for Roll again and for an undo's reply.
CREATE INDEX history_of_press ON history (press) WHERE press IS NOT NULL;
