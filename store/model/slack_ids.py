"""How Slack's ids for people look, as against a login name."""

import re

MEMBER_ID = re.compile(r"[UW][A-Z0-9]{2,}")
