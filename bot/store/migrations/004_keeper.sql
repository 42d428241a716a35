ALTER TABLE copies ADD COLUMN idle_since INTEGER;  -- When the daily chore first found it closed and far back.
CREATE INDEX copies_behind_in_channel ON copies (channel_id, is_open, message_id) WHERE behind > 0;
DROP INDEX copies_open;
CREATE INDEX copies_open ON copies (campaign_id, card) WHERE is_open;
