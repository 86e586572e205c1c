"""What admins and channels were last called in Slack, so that the terminal can name them too."""

from store.db.database import Database


class SlackNames:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> dict[str, str]:
        with self._database.reading() as db:
            return dict(db.execute("SELECT id, name FROM slack_names"))

    def keep(self, slack_id: str, name: str) -> None:
        if self.all().get(slack_id) == name:
            return
        with self._database.writing() as db:
            db.table("slack_names").insert({"id": slack_id, "name": name}, replace=True)
