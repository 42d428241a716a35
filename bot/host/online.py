"""What `doctor --online` asks Discord. It only reads, and opens no gateway session, so the bot may be running."""

from collections.abc import AsyncIterator, Iterator

import discord
from discord import app_commands

import cogs
from bot import config
from bot.dispatch import command_list
from bot.dispatch.clock import DiscordClock
from bot.engine.names import counted, listed, quote
from bot.host import network
from bot.host.finding import Finding
from bot.ui import boards

_CLOCK_SECONDS = 30
_PAGE = 200


async def examine(token: config.Setting) -> list[Finding]:
    """Ask Discord, and give what was found before any fault as well as the fault."""
    findings, clock = [], DiscordClock()
    try:
        async with network.logged_in(token.value, f"the token from {token.source}", http_trace=clock.trace()) as client:
            application = await client.application_info()
            findings.append(Finding("Discord", f"accepts the token, for the application {quote(application.name)}"))
            findings += [_clock(clock), await _commands(client), *_portal(application)]
            findings += [finding async for finding in _servers(client, boards.invite_link(application.id))]
    except network.RefusedTokenError as error:
        findings.append(Finding("Discord", f"{error} `{config.command('setup')}` takes a new one.", fine=False))
    except network.DiscordError as error:
        findings.append(Finding("Discord", str(error), fine=False))
    return findings


def _clock(clock: DiscordClock) -> Finding:
    ahead = (discord.utils.utcnow() - clock.now()).total_seconds()
    if abs(ahead) <= _CLOCK_SECONDS:
        return Finding("Clock", f"within {_CLOCK_SECONDS} seconds of Discord's")
    return Finding(
        "Clock",
        f"{abs(ahead):,.0f} seconds {'ahead of' if ahead > 0 else 'behind'} Discord's. Commands still work, but the "
        "log's times are off. Have this computer set its time automatically.",
        fine=False,
    )


async def _commands(client: discord.Client) -> Finding:
    held = await app_commands.CommandTree(client).fetch_commands()
    if differing := command_list.differing(await cogs.command_tree(), held):
        return Finding(
            "Commands",
            f"Discord's differ from this version's in {listed(f'/{name}' for name in differing)}. "
            "Start or restart the bot, which sends them, and let no other program use this token.",
            fine=False,
        )
    return Finding("Commands", "Discord holds this version's")


def _portal(application: discord.AppInfo) -> Iterator[Finding]:
    portal = f"https://discord.com/developers/applications/{application.id}"
    if application.interactions_endpoint_url:
        remedy = f"Empty that field at {portal}/information"
        yield Finding("Interactions Endpoint URL", f"set, so no command reaches the bot. {remedy}", fine=False)
    else:
        yield Finding("Interactions Endpoint URL", "not set")
    if application.bot_require_code_grant:
        remedy = f"Turn it off at {portal}/bot"
        yield Finding("Requires OAuth2 Code Grant", f"on, which breaks the invite link. {remedy}", fine=False)
    else:
        yield Finding("Requires OAuth2 Code Grant", "off")
    if application.bot_public:
        remedy = f"set Install Link to None at {portal}/installation, then turn off Public Bot at {portal}/bot"
        yield Finding("Invites", f"anyone may add the bot to a server. To stop that, {remedy}")
    else:
        yield Finding("Invites", f"only you may add the bot to a server. Public Bot, at {portal}/bot, lets anyone")


async def _servers(client: discord.Client, link: str) -> AsyncIterator[Finding]:
    seen, after = 0, None
    # `fetch_guilds` makes this request too, but throws away the bot's permissions.
    while page := await client.http.get_guilds(_PAGE, after=after, with_counts=False):
        for server in page:
            yield _server(server["name"], discord.Permissions(int(server.get("permissions", 0))), link)
        seen, after = seen + len(page), page[-1]["id"]
    if seen:
        yield Finding("Servers", f"the bot is in {counted(seen, 'server')}. A channel can override what it has there")
    else:
        yield Finding("Servers", f"the bot is in none. Add it with {link}", fine=False)


def _server(name: str, has: discord.Permissions, link: str) -> Finding:
    lacks = [each for in_thread in (False, True) for each in boards.missing_permissions(has, in_thread=in_thread)]
    if has.administrator or not lacks:
        return Finding(f"Server {quote(name)}", "the bot has all that it needs")
    return Finding(
        f"Server {quote(name)}",
        f"the bot lacks {listed(dict.fromkeys(lacks))}, which a board needs. Add that to its role, or open {link}",
        fine=False,
    )
