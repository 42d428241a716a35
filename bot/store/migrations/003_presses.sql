ALTER TABLE history ADD COLUMN press INTEGER;  -- A fingerprint of the press that made the action, so that it counts once.
ALTER TABLE history ADD COLUMN note TEXT;      -- The note that was given, for Roll again and for an undo's reply.
CREATE INDEX history_of_press ON history (press) WHERE press IS NOT NULL;
ALTER TABLE history ADD COLUMN dice TEXT;      -- A roll of typed dice: its side or nothing, a space, and the dice.
CREATE INDEX history_of_dice ON history (campaign_id, subject_id) WHERE dice IS NOT NULL;
