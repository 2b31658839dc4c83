"""Sharing an engagement: invitations, roles, joining and leaving."""

from abc import ABC, abstractmethod
from typing import Any
from urllib.parse import parse_qs

from sayso.client.models import Invitation, Invite, Members
from sayso.client.names import segment
from sayso.errors import SaysoError


class Sharing(ABC):
    engagement: str
    _path: str

    @abstractmethod
    async def request(self, method: str, path: str, *, json: Any = None) -> Any: ...

    async def members(self) -> Members:
        """The owner first, and what a new member could read."""
        return Members.read(await self.request("GET", f"{self._path}/members"))

    async def invite(self, role: str, *, expires_in: int | None = None) -> Invite:
        """A link that lets one person in, within a week or `expires_in` seconds."""
        wanted = {"role": role} | ({} if expires_in is None else {"expires_in": expires_in})
        return Invite.read(await self.request("POST", f"{self._path}/invites", json=wanted))

    async def withdraw_invites(self) -> None:
        await self.request("DELETE", f"{self._path}/invites")

    async def set_role(self, member: str, role: str) -> None:
        await self.request("PATCH", f"{self._path}/members/{segment(member)}", json={"role": role})

    async def remove_member(self, member: str) -> None:
        await self.request("DELETE", f"{self._path}/members/{segment(member)}")

    async def leave(self) -> None:
        me = (await self.request("GET", "/v1/me"))["operator"]
        if (await self.members()).members[0].operator == me:
            raise SaysoError(f"{self.engagement!r} is your own engagement, so you cannot leave it")
        await self.remove_member(me)

    async def invitation(self, link: str) -> Invitation:
        """What a link, or its code, is for. This does not use it up."""
        body = {"code": _code(link)}
        return Invitation.read(await self.request("POST", "/v1/invites/preview", json=body))

    async def join(
        self, link: str, *, name: str | None = None, passphrase: str | None = None
    ) -> str:
        """As the token's holder, or as a new person. Returns the name that they reach it by."""
        body = {"code": _code(link), "name": name, "passphrase": passphrase}
        return str((await self.request("POST", "/v1/invites/accept", json=body))["engagement"])


def _code(link: str) -> str:
    return parse_qs(link.partition("#")[2]).get("invite", [link])[0].strip()
