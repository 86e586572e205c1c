"""A question in, an Answer out. No Slack, no SQL, no network."""
