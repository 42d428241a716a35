"""Plays the real bot, on a real database file, through simcord."""

import io
import json
import pickle
import re
import shutil
import tempfile
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import discord
import simcord

from bot.client import Harmtrack
from bot.dispatch import command_list
from bot.play.caller import Caller
from bot.play.game import Game
from bot.store import backups
from bot.ui import controls, sheets
from cogs.screen_forms import SCREEN_FORMS
from tests import lockstep
from tests.direct import look
from tests.sheets import RULES, LoadedDice

DATABASE = "harmtrack.db"
MENU = 3
PACE = 0.4
"""Seconds between two actions: quick play, inside the flood limit."""


def raw_text(message):
    parts = [message.content]
    for embed in message.embeds:
        parts += [
            embed.title,
            embed.description,
            *(f"{field.name} {field.value}" for field in embed.fields),
            embed.footer.text,
        ]
    return "\n".join(filter(None, parts))


def controls_of(message):
    """List a message's controls, with each choice of its menu of further buttons as one more button."""
    return [each for row in message.components for control in row["components"] for each in unfolded(control)]


def unfolded(control):
    if not control["custom_id"].startswith("buttons:"):
        return [control]
    menu = control["custom_id"]
    return [
        {"type": 2, "label": each["label"], "custom_id": controls.as_button(menu, each["value"]), "in_menu": menu}
        for each in control["options"]
    ]


def tap(actor, message, control):
    if menu := control.get("in_menu"):
        return actor.select(message, [controls.unstamped(control["custom_id"])], custom_id=menu)
    return actor.click(message, custom_id=control["custom_id"])


def group_of(label):
    """The entry of the screen's More menu that a button is under, if any."""
    names = {form.label: name for name, form in SCREEN_FORMS.items()}
    name = names.get(label) or {"View as player": "view-as"}.get(label, label.lower().replace(" ", "-"))
    return next((group for group, tasks in sheets.GROUPS.items() if name in tasks), None)


class Seen:
    """Some messages as they are now, read as a person would."""

    def __init__(self, messages, result=None):
        self.messages = messages
        self.result = result

    def __contains__(self, words):
        return words in self.text

    def __repr__(self):
        return f"<{self.text!r} {self.labels}>"

    def __getitem__(self, index):
        return Seen([self.messages[index]])

    @property
    def raw(self):
        return "\n".join(map(raw_text, self.messages))

    @property
    def text(self):
        return re.sub(r"\\(.)|\*\*", lambda found: found[1] or "", self.raw)

    @property
    def labels(self):
        return [
            label
            for message in self.messages
            for control in controls_of(message)
            for label in [control.get("label") or [o["label"] for o in control["options"]]]
        ]

    @property
    def everything(self):
        """All that a viewer could find out: text, labels and the names of files."""
        return (
            f"{self.text} {self.labels} {[file.filename for message in self.messages for file in message.attachments]}"
        )

    @property
    def public(self):
        return Seen([message for message in self.messages if not message.ephemeral])

    @property
    def is_private(self):
        return bool(self.messages) and not self.public.messages

    @property
    def is_removed(self):
        """Whether they have all been deleted. What is read of such a message is what it last showed."""
        return bool(self.messages) and not any(
            message.id in message._env.backend.messages[message._message.channel_id] for message in self.messages
        )

    @property
    def pinged(self):
        stored = [message._message for message in self.messages]
        assert not any(message.mention_everyone for message in stored)
        return [id_ for message in stored for id_ in (*message.ping_user_ids, *message.ping_role_ids)]

    def refuses(self, words):
        return self.is_private and words in self

    def has(self, label):
        return any(isinstance(each, str) and each.startswith(label) for each in self.labels)

    def control(self, label):
        found = [(m, c) for m in self.messages for c in controls_of(m) if c.get("label", "").startswith(label)]
        assert found, f"no button {label!r} in {self}"
        return min(found, key=lambda pair: pair[1]["label"] != label)

    async def file(self):
        return await self.messages[0].attachments[0].read()

    async def json(self):
        return json.loads(await self.file())


class Person:
    """Call one to type a command."""

    def __init__(self, server, actor, channel=None):
        self.server = server
        self.actor = actor
        self.id = actor.id
        self.channel = channel or server.channel

    def in_channel(self, channel):
        return Person(self.server, self.actor, channel)

    async def __call__(self, command, /, **options):
        return await self._do(self.actor.slash(self.channel, command, **options))

    async def suggestions(self, command, option, typed="", /, **filled):
        choices = await self.actor.autocomplete(self.channel, command, option, typed, **filled)
        assert len(choices) <= 25
        assert all(1 <= len(choice[key]) <= 100 for choice in choices for key in ("name", "value"))
        return choices

    async def press(self, seen, label):
        message, control = (await self.find(seen, label)).control(label)
        return await self._do(tap(self.actor, message, control))

    async def find(self, seen, label):
        """Turn a GM's screen to the group of its More menu that has this button. Other cards stay as they are."""
        if label and "Back" in seen.labels and not seen.has(label):
            await self.press(seen, "Back")
        if "Characters" in seen.labels and label not in seen.labels and (group := group_of(label)):
            await self.press(seen, group)
        return seen

    async def press_as_it_was(self, remembered):
        """Press on a client that has not yet been shown the message's edit."""
        message, control, components = remembered
        with as_it_was(message, components):
            return await self._do(tap(self.actor, message, control))

    async def pick(self, seen, label):
        [(message, menu)] = [(m, c) for m in seen.messages for c in controls_of(m) if "options" in c][:1]
        value = next(option["value"] for option in menu["options"] if option["label"] == label)
        return await self._do(self.actor.select(message, [value], custom_id=menu["custom_id"]))

    async def fill(self, seen, **values):
        menus = {
            row["component"]["custom_id"] for row in seen.result.modal["components"] if row["component"]["type"] == MENU
        }
        filled = {
            name: [value] if name in menus and not isinstance(value, list) else value for name, value in values.items()
        }
        return await self._do(self.actor.submit_modal(seen.result, filled))

    async def _do(self, action):
        result = await action
        assert result.acknowledged
        await self.server.simulation.env.advance_time(PACE)
        return Seen([message for message in (result.response, *result.followups) if message], result)


def remember(seen, label):
    message, control = seen.control(label)
    return message, control, list(message._message.components)


@contextmanager
def as_it_was(message, components):
    """Give a message its old controls for a moment. An edit that the bot makes meanwhile stays."""
    stored = message._message
    now, stored.components = stored.components, components
    try:
        yield
    finally:
        if stored.components is components:
            stored.components = now


def told(seen):
    """The messages that a press caused, without the one that was pressed."""
    return Seen(seen.result.followups or seen.messages)


class Server:
    def __init__(self, simulation, name, **options):
        self.simulation = simulation
        self.env = simulation.env
        self.guild = self.env.create_guild(name, **options)
        self.channel = self.guild.create_text_channel("table")
        self.gm_role = self.guild.create_role("GM")
        self.gm = self.person("Gwen", self.gm_role)
        self.ana, self.ben = self.person("Ana"), self.person("Ben")

    def person(self, name, *roles):
        return Person(self, self.guild.add_member(self.env.create_user(name), roles=roles))

    def admin(self):
        return self.person("Ada", self.guild.create_role("Admin", permissions=discord.Permissions(manage_guild=True)))

    async def stored(self, channel=None):
        place = (channel or self.channel).id
        return await look(
            self.simulation.game, Caller(action=0, at=0, server=self.guild.id, channel=place, parent=place, user=0)
        )

    async def characters(self):
        return (await self.stored()).characters

    async def character(self, name):
        return next(character for character in (await self.characters()).values() if character.name == name)

    def shown_to(self, person):
        stored = self.env.backend.messages[self.channel.id]
        visible = self.channel.history(viewer=person.actor)
        return Seen([simcord.ResponseMessage(self.env, stored[message.id]) for message in visible])


class _Played(NamedTuple):
    files: dict
    discord: bytes
    command_ids: dict


_PLAYED = {}


class _Saver(pickle.Pickler):
    """Leaves out the running bot, for `_Loader` to put another in its place."""

    def persistent_id(self, value):
        return type(value) if isinstance(value, Simulation | lockstep.Env) else None


class _Loader(pickle.Unpickler):
    def __init__(self, data, simulation):
        super().__init__(io.BytesIO(data))
        self._simulation = simulation

    def persistent_load(self, kind):
        return self._simulation if kind is Simulation else self._simulation.env


async def just_started(simulation):
    """The scene in which nothing has happened yet."""


class Simulation:
    def __init__(self, path):
        self.path = path
        self.dice = LoadedDice()
        self.rules = RULES
        self._stack = AsyncExitStack()

    @classmethod
    @asynccontextmanager
    async def running(cls, path, *, seconds_later=0):
        """Start the bot from scratch, on a file that may already exist."""
        simulation = cls(path)
        async with simulation._attached() as env:
            env.backend.advance_clock(seconds_later)
            await env.start()
            yield simulation

    @classmethod
    @asynccontextmanager
    async def after(cls, scene, folder, *, database=None):
        """Start the bot where `await scene(simulation)` left off, with a copy of what that returned in `.scene`.

        A process plays each scene once, from scratch or from a `database` file, and each test gets its own copy of the
        files and of Discord. To the bot that is a restart, so it has lost its replies' tokens.
        """
        if (scene, database) not in _PLAYED:
            _PLAYED[scene, database] = await cls._play(scene, database)
        played, simulation = _PLAYED[scene, database], cls(folder / DATABASE)
        for name, data in played.files.items():
            (folder / name).parent.mkdir(exist_ok=True)
            (folder / name).write_bytes(data)
        async with simulation._attached() as env:
            env.backend, simulation.scene = _Loader(played.discord, simulation).load()
            with (  # The scene's own start did both, and checking them again would be a third of a short test.
                mock.patch.object(command_list, "sync_if_changed", return_value=dict(played.command_ids)),
                mock.patch.object(backups, "make_daily", return_value=None),
            ):
                await env.start()
            yield simulation

    @classmethod
    async def _play(cls, scene, database):
        with tempfile.TemporaryDirectory() as name:
            folder, pickled = Path(name), io.BytesIO()
            if database:
                shutil.copyfile(database, folder / DATABASE)
            async with cls.running(folder / DATABASE) as simulation:
                returned = await scene(simulation)
            files = {each.relative_to(folder): each.read_bytes() for each in folder.rglob("*.db")}
        _Saver(pickled).dump((simulation.env.backend, returned))
        return _Played(files, pickled.getvalue(), simulation.env.bot.command_ids)

    @asynccontextmanager
    async def _attached(self):
        async with self._stack:
            self.env = lockstep.Env(await self._new_bot())
            try:
                yield self.env
            finally:
                await self.env.shutdown()
            self.env.raise_errors()

    async def add_server(self, name="The well", **options):
        server = Server(self, name, **options)
        await self.env.settle()
        return server

    async def add_table(self):
        """Add a server with a GM, Ana who plays Mira, and Ben who plays Tobin."""
        server = await self.add_server()
        await server.ana("character create", name="Mira", force=2, discipline=1, finesse=3)
        await server.ben("character create", name="Tobin")
        return server

    async def restart(self):
        """Start again with nothing but the file."""
        await self._stack.aclose()
        await self.env.restart_bot(await self._new_bot())

    async def _new_bot(self):
        database = await self._stack.enter_async_context(lockstep.open_database(self.path))
        self.game = Game(database, self.rules, self.dice)
        return Harmtrack(self.game, shard_count=1)
