"""Finds controls and fills forms from what Discord was sent, knowing nothing of any one card."""

import random
import re

from bot.ui import controls as ids
from tests.simulated import as_it_was, tap, unfolded

BUTTON, MENU, TEXT, CHANNEL_MENU, RADIO, CHECKBOXES, CHECKBOX = 2, 3, 4, 8, 21, 22, 23
ASKING = (ids.Answer, ids.Describe, ids.CardPress, ids.ApplyHarm, ids.ChangeHarm, ids.PassTurn)
ASKING += (ids.ApplyAll, ids.ChasePress, ids.JoinScene)


def found_in(components):
    """Give each control, however deep in rows, labels and containers."""
    for component in components:
        if "custom_id" in component:
            yield from unfolded(component)
        yield from found_in(component.get("components", []))
        yield from found_in(component[key] for key in ("component", "accessory") if key in component)


def fields(form):
    return {each["custom_id"]: each for each in found_in(form.result.modal["components"])}


def labels(components):
    """Give each thing that can be pressed or picked, by a label of its own, as its control and its menu value."""
    found = {}
    for control in found_in(components):
        assert control["type"] in (BUTTON, MENU), f"teach the walk to use {control}"
        for choice in [] if control.get("disabled") else control.get("options", [control]):
            label = choice["label"]
            while label in found:
                label += "'"
            found[label] = control, choice.get("value")
    return found


def buttons(components):
    """Count the buttons, without those that are choices in a menu."""
    return sum(control["type"] == BUTTON and "in_menu" not in control for control in found_in(components))


def asking(components):
    """List the controls that settle something on a live card."""
    parsed = (ids.parse(control["custom_id"]) for control in found_in(components))
    return [control for control in parsed if isinstance(control, ASKING)]


async def use(person, copy, label):
    (control, value), message = labels(copy.components)[label], copy.message
    with as_it_was(message, list(copy.components)):
        if control["type"] == BUTTON:
            return await person._do(tap(person.actor, message, control))
        return await person._do(person.actor.select(message, [value], custom_id=control["custom_id"]))


async def fill(person, seen, rng, unfilled=()):
    """Fill a form. One seed must make the same choices with and without an evening's secrets, which can add fields."""
    seed, values = rng.random(), {}
    for field in found_in(seen.result.modal["components"]):
        if field["custom_id"] in unfilled:
            continue
        own = random.Random(f"{seed} {field['custom_id']}")
        if (own.random() < 0.6 and ("options" not in field or _visible(field))) or field.get("required"):
            values[field["custom_id"]] = value_for(field, own, person.server.channel)
    return await person._do(person.actor.submit_modal(seen.result, values))


def _visible(field):
    return [each for each in field["options"] if not re.search("· (hidden|private)|^hidden ", each["label"])]


def value_for(field, rng, channel):
    if field["custom_id"] == "ratings":
        return rng.choice(["2 1 1 0 1 0", "3", "strong"])
    if field["custom_id"] in ("physical", "mental"):
        return rng.choice(["2 1 3", "0 1 1", "strong"])
    if field["custom_id"] == "dice":
        return rng.choice(["2d6+1", "4d6kh3 to climb", "4d6", "4d6r1"])
    if field["custom_id"] == "portrait":
        return rng.choice(["https://example.com/a.png", ""])
    if field["custom_id"] == "game":  # Only `moves.switch_the_track` changes it.
        return next(each["value"] for each in field["options"] if each.get("default"))
    if field["type"] == CHANNEL_MENU:
        return [channel]
    if field["type"] == TEXT:
        return rng.choice(["2", "9", "deep gash", "old burn"])
    if field["type"] == CHECKBOX:
        return rng.random() < 0.5
    assert field["type"] in (MENU, RADIO, CHECKBOXES), f"teach the walk to fill {field}"
    values = [option["value"] for option in _visible(field) or field["options"]]
    if field["type"] == RADIO:
        return rng.choice(values)
    return rng.sample(values, rng.randint(field.get("min_values") or 1, min(field.get("max_values") or 1, len(values))))
