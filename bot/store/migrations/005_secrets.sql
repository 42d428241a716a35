ALTER TABLE history ADD COLUMN player INTEGER;  -- With the audience 'player': who may read it, besides the GMs.
ALTER TABLE history ADD COLUMN scene INTEGER;   -- The named scene whose privacy it shares.
CREATE INDEX history_of_player ON history (campaign_id, player) WHERE audience = 'player';
