"""A notebook as an MCP server."""

import argparse
from typing import Annotated, Literal

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import BaseModel, Field

READ_ONLY = ToolAnnotations(read_only_hint=True, open_world_hint=False)
DELETE_DESCRIPTION = "Delete one note for good. Returns the note that was deleted."

mcp = MCPServer("notes", version="1.0.0", instructions="Search, read and edit the user's notes.")


class Note(BaseModel):
    id: int
    title: str
    body: str
    folder: str


notes = {
    1: Note(id=1, title="Groceries", body="Oats, lemons and coffee.", folder="home"),
    2: Note(id=2, title="Release checklist", body="Tag, build, announce.", folder="work"),
}


def find(note_id: int) -> Note:
    if note_id not in notes:
        raise ToolError(f"There is no note {note_id}. Call search_notes to find its id.")
    return notes[note_id]


@mcp.tool(annotations=READ_ONLY)
def search_notes(
    query: Annotated[str, Field(description="Text to look for in titles and bodies.")],
    folder: str | None = None,
    limit: int = Field(default=10, ge=1, le=50, description="The most notes to return."),
) -> list[Note]:
    """Search the notes by text.

    Returns the matching notes, oldest first, or an empty list.
    """
    matches = [
        note
        for note in notes.values()
        if query.lower() in f"{note.title} {note.body}".lower() and folder in (None, note.folder)
    ]
    return matches[:limit]


@mcp.tool(name="get_note", annotations=READ_ONLY)
async def read_one(note_id: int) -> Note:
    """Read one note in full, given its id."""
    return find(note_id)


@mcp.tool(annotations=ToolAnnotations(destructive_hint=False, open_world_hint=False))
def add_note(
    title: Annotated[str, Field(description="A short heading.")],
    body: Annotated[str, Field(description="The text of the note.")],
    folder: Annotated[Literal["home", "work"], Field(description="Where to file it.")] = "home",
) -> Note:
    """Create a note and return it with its new id."""
    note = Note(id=max(notes, default=0) + 1, title=title, body=body, folder=folder)
    notes[note.id] = note
    return note


@mcp.tool(description=DELETE_DESCRIPTION, annotations=ToolAnnotations(destructive_hint=True))
def delete_note(note_id: Annotated[int, Field(description="The id of the note to delete.")]) -> Note:
    return notes.pop(find(note_id).id)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--http", type=int, metavar="PORT", help="serve Streamable HTTP on loopback")
    port = parser.parse_args().http
    if port is None:
        mcp.run()
    else:
        mcp.run("streamable-http", host="127.0.0.1", port=port)


if __name__ == "__main__":
    main()
