"""The word on the last command. It floats over the page, so it moves nothing and is in sight."""

from html import escape

from covercore.study.commands import Dismiss, Undo
from covercore.study.workspace import Workspace
from covercore.ui.shell.controls import button
from covercore.ui.shell.payloads import markup_payload


def notice_payload(workspace: Workspace) -> str:
    notice = workspace.notice
    if not notice:
        return markup_payload()
    role = "alert" if notice.kind == "refused" else "status"
    undo = button("Undo this", Undo()) if notice.kind == "dropped" else ""
    close = button("Dismiss", Dismiss(), "quiet bare", icon="close")
    text = f'<p role="{role}">{escape(notice.text)}</p>'
    return markup_payload(f'<div class="cc-notice {notice.kind}">{text}{undo}{close}</div>')
