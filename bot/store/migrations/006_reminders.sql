CREATE INDEX campaigns_with_reminders ON campaigns (id) WHERE json_extract(settings, '$.remind_after') > 0;
