ALTER TABLE history ADD COLUMN press INTEGER;  -- A fingerprint of the press that made the action, so that it counts once.
ALTER TABLE history ADD COLUMN note TEXT;      -- A roll's note, for Roll again.
CREATE INDEX history_of_press ON history (press) WHERE press IS NOT NULL;
