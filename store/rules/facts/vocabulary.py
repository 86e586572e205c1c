"""The words with which people ask about a name or a message, and do not describe a problem."""

_LIFETIME = """
    accept accepted accepts add added adds against ago allow allowed anymore anywhere api appear
    appeared appears around away back began begin between build built c call called came cluster
    code column command compile compiles compiling current daemon date declare declared declares
    defined defunct deprecated disappear disappeared documented drop dropped earliest enough exactly
    exist existed exists far file find first flag gain gained go gone got header headers instead
    landed last later latest longer lose lost many minimum missing more name new newer
    newest no not ok okay old older oldest out output pending present prototype public range recent
    recognise recognised recognize recognized rely removal remove removed removes rename renamed
    replace replaced replacement replaces require required requires rid right run running runs set
    show showed shown signature start started stop stopped support supported supporting supports
    take taken takes thing took tool understand understands unrecognised unrecognized until up
    upgrade upgraded upgrading usable use used uses using valid without work worked working works
"""
LIFETIME_WORDS = frozenset(_LIFETIME.split())

_MEANING = "describe description docs documentation explain man manual meaning means paragraph"
MEANING_WORDS = frozenset(_MEANING.split())
RELEASE_WORDS = frozenset(["release", "releases", "since", "version", "versions", "when"])
AGE_WORDS = frozenset(
    ["earliest", "minimum", "need", "new", "newer", "old", "older", "oldest", "recent", "upgrade"]
)

_PRINTING = """
    emit emits emitted error line log logged logs message messages print printed prints produce
    produces
"""
PRINTING_WORDS = frozenset(_PRINTING.split())

# An error with one of these words turns down a name that it quotes.
_REFUSING = """
    argument arguments conflicting declaration declared defunct illegal incompatible invalid member
    obsolete rejects undeclared undefined unknown unrecognised unrecognized unsupported
"""
REFUSING_WORDS = frozenset(_REFUSING.split())
# These do so in a message, but not in what people write.
REFUSING_MESSAGE_WORDS = REFUSING_WORDS | {"can't", "cannot", "couldn't", "found"}
