"""From the text that Slack delivers back to what was typed."""

import re

_TOKEN = re.compile(r"<([@#!][^<>|\s]+|[a-z][a-z0-9+.-]*:[^<>|\s]+)(?:\|([^<>]*))?>")
_STYLED = re.compile(r"(?<![^\s(\"'])([*_~]{1,3})(\w(?:[^\n]{0,200}?[^\s*_~])??)[*_~]{1,3}(?![^\s)\"'.,:;?!])")
_QUOTE_MARK = re.compile(r"^&gt; ?", re.MULTILINE)
# What keyboards put in place of what was pressed.
_PRESSED = str.maketrans(
    {"“": '"', "”": '"', "„": '"', "‘": "'", "’": "'", "—": "--", "–": "-", "\u00a0": " ", "\u202f": " ", "\u200b": ""}
)


def typed_text(text: str, bot_user: str) -> str:
    text = re.sub(rf" ?<@{re.escape(bot_user)}(?:\|[^<>]*)?>[:,]?", "", text)
    text = _TOKEN.sub(_token_text, text).translate(_PRESSED)
    text = _QUOTE_MARK.sub("", text).replace("```", " ").replace("`", "")
    text = _STYLED.sub(_unstyled, text)
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&").strip()


def _token_text(token: re.Match[str]) -> str:
    target, label = token.groups()
    if target[0] in "@#!":
        return target[0].replace("!", "@") + (label or target[1:]).lstrip("@")
    if not label:
        return target
    # Slack makes a link of anything like a host name, such as prolog.sh.
    return label if target.rstrip("/").lower().endswith(label.rstrip("/").lower()) else f"{label} {target}"


def _unstyled(styled: re.Match[str]) -> str:
    opening, words = styled.groups()
    # Marks that do not pair up belong to the words: _slurm_rpc_*
    return words if styled[0].endswith(opening[::-1]) and len(set(opening)) == len(opening) else styled[0]
