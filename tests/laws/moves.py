"""What people do in a random evening. To add something, write a function here and give it a weight."""

import json
from dataclasses import replace

from bot.engine.terms import Action, Approach, Box, Fate, Harm, Secret, Side
from bot.ui import controls as ids
from tests.laws import controls
from tests.laws.evening import GMS, PLAYERS, Place, Press, Submit, Typed
from tests.sheets import RULES
from tests.simulated import raw_text

NAMES = ["Mira", "Mirabel", "Tobin", "Rat", "Rat 1", "Rat 10", "Old Tobin", "Shade", "Shadow", "Thug"]
CONDITIONS = [
    *("Winded", "Shaken", "Singed", "Exposed", "Bleeding", "Broken", "Injured", "Exhausted"),
    *("Soaked", "Cursed", "Bleeding Heart", "Wind"),
]
SLIPS = ["Wound", "Wounded", "Scar", "Bound", "Freeze", "Fog", "Bleeding", "Windd", "B", "w", "Restrained"]
NOTES = ["left arm", "bleeding badly", "sword"]
CLOCKS = ["Alarm", "Alarm 2", "Doom", "Doomsday", "Boat"]
GROUPS = ["party", "party", "everyone", "npcs", "all Rat", "all Thugs", "hidden Rat", "hidden Shade", "party, npcs"]
PORTRAITS = ["https://example.com/a.png", "https://example.com/b.png", "-"]
OPENING = [
    Typed("ana", "character create", {"name": "Mira", "finesse": 3}),
    Typed("ben", "character create", {"name": "Tobin"}),
    Typed("gm", "gm npc", {"name": "Rat"}),
    Typed("gm", "gm npc", {"name": "Thug", "count": 2, "boxes": 2}),
    Typed("gm", "gm board"),
    Typed("gm", "gm npc", {"name": "Shadow", "hidden": True}),
]
TRACK_OFF = Typed("gm", "campaign rules", {"ruling": "harm_track", "value": 0})
OPENING_WITHOUT_TRACK = [TRACK_OFF, Typed("ana", "character create", {"name": "Mira"}), *OPENING[1:]]
DICE = ["3d2t", "4d6", "2d6+1", "d20 stealth", "4d6kh3", "3d6!", "d% # the trap", "4dF", "d66", "3d2", "4d6r1"]
DICE += ["1d8 fire + 2", "d20 adv vs 9"]
MOVES = {}


def move(weight):
    def register(function):
        MOVES[function] = weight
        return function

    return register


def habits(rng, without=()):
    """Weigh the moves for one evening. Each leans hard on a few, so that rare ones get to meet each other."""
    usual = {each: weight for each, weight in MOVES.items() if each not in without}
    favourites = rng.sample(list(usual), 3)
    return {each: max(weight, 20) if each in favourites else weight for each, weight in usual.items()}


def habits_without_track(rng):
    """Weigh the moves for a table that never has the track on, and seldom asks for what needs it."""
    seldom = dict.fromkeys([give_harm, set_track, chase], 1)
    return habits(rng, without=[house_rules]) | seldom | {harm_an_extra: 6, roll_dice: 10}


class Chooser:
    """Picks a plausible next move. `cast` are the characters that a GM may name."""

    def __init__(self, rng, evening, cast=None):
        self.rng, self.evening, self.pick = rng, evening, rng.choice
        everyone = evening.state.characters.values()
        self.cast = sorted(everyone if cast is None else cast, key=lambda each: (each.name, each.hidden))
        self.gm = rng.choices(GMS, [5, 1])[0]
        self.player = rng.choice(PLAYERS)
        self.anyone = rng.choice([self.gm, self.player])

    def choose(self, weights):
        last = self.evening.steps[-1]
        if last.reply.is_private and self.chance(0.6) and (next_move := follow_up(self)):
            return next_move
        return self.draw(weights)

    def without_a_gm(self):
        self.anyone = self.player
        return self.draw({answer: 2, act: 1})

    def draw(self, weights):
        while True:
            [function] = self.rng.choices(list(weights), list(weights.values()))
            if chosen := function(self):
                return self.placed(chosen)

    def placed(self, chosen):
        """Type some commands in a thread, and more of them while it has a scene."""
        for place in (Place.THREAD, Place.PRIVATE_THREAD) if isinstance(chosen, Typed) else ():
            if self.chance(0.25 if self.evening.state.scene_in(self.evening.channels[place].id) else 0.1):
                return replace(chosen, place=place)
        return chosen

    def chance(self, odds):
        return self.rng.random() < odds

    def some(self, odds=0.3, **options):
        """Keep some of these options, and pick a value for each."""
        return {key: self.pick(list(values)) for key, values in options.items() if self.chance(odds)}

    def slip(self, name):
        """Type a name: mostly right, and sometimes cut short or misspelt."""
        cut = self.rng.randint(1, len(name))
        return self.pick([name.upper(), name[:cut], name[:cut], name + "e"]) if self.chance(0.2) else name

    def name_of(self, character):
        if sum(each.name == character.name for each in self.cast) > 1 and self.chance(0.8):
            return f"{character.name} · {'hidden' if character.hidden else 'visible'}"
        return self.slip(character.name)

    def one(self, fits=lambda each: not each.retired):
        fitting = [each for each in self.cast if fits(each)]
        return self.name_of(self.pick(fitting)) if fitting and self.chance(0.95) else self.pick(NAMES)

    def several(self):
        return self.pick([self.one(), self.one(), self.pick(GROUPS), f"{self.one()}, {self.one()}"])

    def acting(self, command, fits=lambda each: not each.retired, **options):
        """Type a command that is for everyone: as a GM for someone, or as a player."""
        if self.anyone in GMS or self.chance(0.15):
            options["character"] = self.one(fits)
        return Typed(self.anyone, command, options)

    def ruling(self, command, **options):
        return Typed(self.gm, f"gm {command}", {"character": self.several()} | options)

    def terms(self):
        return self.some(
            0.2,
            note=[*NOTES, "-"],
            penalty=["force", "mental", "none"],
            track=[0, 2, 6, 12, 20],
            turns=[1, 2],
            remind_after=[0, 1],
            tier=["minor", "major", "lasting"],
        )


@move(30)
def press(c):
    copies = c.evening.within_reach(c.anyone)
    if not copies:
        return None
    copy = c.pick(copies[-c.pick([1, 2, 4, 10, len(copies)]) :])
    return Press(c.anyone, copy, c.pick(list(controls.labels(copy.components))))


@move(8)
def leave_a_form_open(c):
    wanted = c.pick([ids.Screen, ids.Screen, ids.Notes, ids.EditSheet, ids.PlayerNotes, ids.SheetRoll, ids.Describe])
    who = c.gm if wanted in (ids.Screen, ids.Notes) else c.anyone
    if offered := offering(c, who, wanted):
        return Press(who, *c.pick([each for each in offered if each[0] is offered[-1][0]]), left_open=True)
    return Typed(c.gm, "gm screen") if who in GMS else c.acting("sheet")


@move(4)
def submit_late(c):
    waiting = [c.evening.steps[number] for number in c.evening.open_forms]
    if waiting := [each for each in waiting if each.move.copy.message.id in c.evening.messages]:
        step = c.pick(waiting)
        return Submit(step.move.who, step.move.copy, step.move.label, opened_in=step.number)
    return None


@move(3)
def delete_late(c):
    offered = offering(c, c.anyone, ids.EraseCharacter)
    return Press(c.anyone, *c.pick(offered)) if offered else c.acting("character delete")


@move(6)
def follow_up(c):
    """Go on with the last reply, as most confirmations and redos do."""
    last = c.evening.steps[-1]
    offered = [(copy, label) for copy in last.drawn for label in controls.labels(copy.components)]
    return offered and Press(last.move.who, *c.pick([offered[0], c.pick(offered)]))


@move(10)
def answer(c):
    """Answer on a card that still shows its buttons: the first copy, a later one, or a private list."""
    messages = c.evening.messages
    offered = [
        (copy, label)
        for copy in c.evening.within_reach(c.anyone)
        if copy.components == messages[copy.message.id].components
        for label, (control, _) in controls.labels(copy.components).items()
        if controls.asking([control])
    ]
    return offered and Press(c.anyone, *c.pick(offered[-c.pick([8, len(offered)]) :]))


@move(5)
def replay(c):
    """Send an earlier press again, or press another control of the same drawing."""
    there = c.evening.messages
    presses = [each.move for each in c.evening.steps if type(each.move) is Press]
    if not (presses := [each for each in presses if each.copy.message.id in there]):
        return None
    old = c.pick(presses[-c.pick([3, len(presses)]) :])
    return old if c.chance(0.5) else replace(old, label=c.pick(list(controls.labels(old.copy.components))))


@move(3)
def take_off_a_card(c):
    """Clear away, retire or delete someone whom a card that is still in the channel tells of."""
    messages, state = c.evening.messages, c.evening.state
    text = " ".join(raw_text(each.message) for each in c.evening.copies[-20:] if each.message.id in messages)
    on_cards = [each for each in c.cast if each.name in text and not each.retired]
    if not (on_cards and state.copies):
        return None
    who = c.pick(on_cards)
    screens = [each for each in c.evening.within_reach(c.gm) if "Clear away" in controls.labels(each.components)]
    if who.extra and c.chance(0.7):
        return Press(c.gm, screens[-1], "Clear away") if screens else Typed(c.gm, "gm screen")
    return Typed(c.gm, c.pick(["character delete", "character retire"]), {"character": c.name_of(who)})


@move(8)
def ask_again(c):
    """Post another copy of a card, with Nudge."""
    if not any(each.questions for each in c.cast):
        return None
    lists = [each for each in c.evening.within_reach(c.anyone) if "Nudge" in controls.labels(each.components)]
    return Press(c.anyone, lists[-1], "Nudge") if lists and c.chance(0.7) else Typed(c.anyone, "pending")


@move(4)
def redo(c):
    copies = [each for each in c.evening.within_reach(c.anyone) if "Redo" in controls.labels(each.components)]
    live = [each for each in copies if "Redo" in controls.labels(each.message.components)]
    return live and Press(c.anyone, c.pick(live[-3:] if c.chance(0.8) else copies), "Redo")


@move(12)
def undo(c):
    if c.chance(0.4):  # Whoever just acted.
        return Typed(c.evening.steps[-1].move.who, "undo")
    return Typed(c.anyone, "undo", c.some(0.25, character=[c.one(lambda _: True)]))


@move(8)
def give_harm(c):
    extras = c.some(resistible=[True], wound=NOTES, approach=Approach, note=["trap"])
    if "resistible" in extras:
        extras |= c.some(0.5, resist_with=["force", "guile", "physical", "mental"])
    return c.ruling("harm", type=c.pick(list(Harm)), amount=c.rng.randint(1, 7), **extras)


@move(4)
def set_track(c):
    box = c.pick([*Box, *(box for each in c.cast for box in each.marks)])
    heal = c.ruling("heal", character=c.one(lambda each: box in each.marks), box=c.pick([box, "all"]))
    return c.pick([heal, c.ruling("mark", box=box, **c.some(amount=[0, 1]))])


@move(4)
def ask(c):
    call = c.ruling("call", **c.some(0.6, approach=Approach, action=Action), **c.some(bonus=[-1, 2]))
    return c.pick([call, c.ruling("panic"), c.ruling("restrain", **c.some(level=range(4), note=NOTES, threat=[0, 2]))])


@move(8)
def give_condition(c):
    name = c.pick(SLIPS) if c.chance(0.15) and c.evening.state.rules.has_track else c.pick(CONDITIONS)
    if c.chance(0.25):
        return c.acting("condition", name=c.slip(name), **c.some(note=NOTES))
    if c.chance(0.2):
        return c.ruling("condition add", name=f"{name}, {c.pick(CONDITIONS)}")
    return c.ruling("condition add", name=name, **c.terms())


@move(10)
def change_condition(c):
    holders = [each for each in c.cast if each.conditions]
    if not holders:
        return None
    holder = c.pick(holders)
    held = [each.name for each in holder.conditions]
    minors = [each.name for each in holder.conditions if each.tier == "minor"]
    tracked = [each.name for each in holder.conditions if each.track]
    name = c.pick(SLIPS) if c.chance(0.2) and c.evening.state.rules.has_track else c.slip(c.pick(held + minors * 2))
    verb, options = c.pick(
        [
            *[("remove", {})] * 2,
            ("remove", {"name": f"{name}, {c.pick(held)}"}),
            ("edit", c.terms()),
            ("tick", {"name": c.pick([name, *tracked * 3])} | c.some(amount=[-1, 2])),
            ("upgrade", c.some(to=CONDITIONS)),
            ("downgrade", c.some(to=CONDITIONS)),
            (
                "combine",
                {"name": ", ".join(minors[:2] if minors[1:] else [name, c.pick(held)]), "into": c.pick(CONDITIONS)},
            ),
        ]
    )
    who = c.pick([c.name_of(holder), c.name_of(holder), c.several()])
    return c.ruling(f"condition {verb}", **{"character": who, "name": name} | options)


@move(8)
def act(c):
    return c.pick(
        [
            c.acting("harm", type=c.pick(list(Harm)), amount=c.rng.randint(1, 4)),
            c.acting("roll", approach=c.pick(list(Approach)), action=c.pick(list(Action))),
            c.acting("roll", approach="force", action=c.pick([Action.CLASH, Action.CHASE])),
            c.acting("roll", approach="force", action=Action.CLASH, target=c.one(), **c.some(note=NOTES)),
            c.acting("breakfree", lambda each: each.restraint, **c.some(0.5, approach=Approach)),
            c.acting("rest", lambda each: each.actions),
            c.acting("recover", lambda each: each.actions, box=c.pick([Box.EXHAUSTED, Box.PANICKED])),
        ]
    )


@move(6)
def take_turn(c):
    return c.acting("turn start") if c.chance(0.8) else Typed(c.anyone, "turn end")


@move(3)
def pass_time(c):
    command = c.pick(["gm scene end", "gm scene breather", "gm downtime"])
    return Typed(c.gm, command, c.some(character=[c.several()]))


@move(4)
def arrive(c):
    name, rating = c.pick(NAMES), c.some(force=[4, 5, 7], portrait=PORTRAITS[:2])
    if c.chance(0.3):
        return Typed(c.player, "character create", {"name": name} | rating)
    kind = c.some(0.5, hidden=[True], boxes=[1, 2, 3]) | c.some(count=[2, 3, 2, 3, 0], veiled=[True, True, False])
    return Typed(c.gm, "gm npc", {"name": name} | rating | kind)


@move(7)
def come_and_go(c):
    return c.pick(
        [
            c.acting("character retire", **c.some(0.5, fate=[Fate.RETIRES, Fate.DIES], note=NOTES)),
            *[Typed(c.anyone, "character use", {"character": c.one(lambda each: each.retired)})] * 2,
            c.acting("character edit", **c.some(0.6, name=NAMES, force=[1, 5, 7], portrait=PORTRAITS)),
            c.acting("character delete", lambda _: True),
            c.ruling("assign", character=c.one(), player=c.player),
            c.ruling("reveal", character=c.one(lambda each: each.hidden), **c.some(name=NAMES, veiled=[True, False])),
            c.ruling("reveal", character=f"hidden {c.pick(['Rat', 'Shade', 'Thug'])}"),
        ]
    )


@move(8)
def chase(c):
    """Start a Chase or join one, but mostly roll in one that is under way."""
    state = c.evening.state
    running = {id_ for each in state.chases.values() if not each.ended for id_ in each.runners}
    runners = [each for each in c.cast if each.id in running]
    if not runners or c.chance(0.2):
        return c.ruling("chase", **c.some(0.25, against=["the watch"], length=[2, 3, 8], threat=[1], note=NOTES))
    roll = {"approach": c.pick(list(Approach)), "action": Action.CHASE} | c.some(0.1, private=[True])
    return Typed(c.anyone, "roll", roll | ({"character": c.name_of(c.pick(runners))} if c.anyone in GMS else {}))


@move(8)
def keep_clocks(c):
    known = [(c.gm, {}, each) for each in c.evening.state.clocks.values()]
    known += [(c.anyone, {"character": c.name_of(owner)}, each) for owner in c.cast for each in owner.clocks]
    if not known or c.chance(0.3):
        whose = c.pick([{}, {}, {"hidden": True}, {"character": c.one()}])
        return Typed(c.anyone, "clock add", {"name": c.pick(CLOCKS), "size": c.pick([2, 4, 6])} | whose)
    who, whose, clock = c.pick(sorted(known, key=lambda each: each[2].name))
    options = {"name": c.slip(clock.name)} | whose
    if c.chance(0.2):
        return Typed(c.pick([who, c.anyone]), "clock remove", options)
    return Typed(c.pick([who, c.anyone]), "clock tick", options | c.some(0.5, amount=[-1, 2, 9]))


@move(12)
def keep_secrets(c):
    """Give, change or give away a secret condition, or a hidden clock."""
    secret = c.pick([Secret.GM, Secret.PLAYER, Secret.NO])
    held = [(each, condition) for each in c.cast for condition in each.conditions]
    clocks = [({}, each) for each in c.evening.state.clocks.values()]
    clocks += [({"character": c.name_of(owner)}, each) for owner in c.cast for each in owner.clocks]
    if held and c.chance(0.3):
        who, condition = c.pick([pair for pair in held if pair[1].is_secret] * 3 + held)
        return c.ruling("condition edit", character=c.name_of(who), name=condition.handle, secret=secret)
    if clocks and c.chance(0.3):
        whose, clock = c.pick(sorted(clocks, key=lambda each: each[1].name))
        changes = c.some(0.5, hidden=[True, False], new_name=CLOCKS, size=[2, 8])
        return Typed(c.pick([c.gm, c.anyone]), "clock edit", {"name": c.slip(clock.name)} | whose | changes)
    if c.chance(0.15):
        return Typed(c.gm, "clock add", {"name": c.pick(CLOCKS), "size": 4, "character": c.one(), "hidden": True})
    return c.ruling("condition add", name=c.pick(CONDITIONS), secret=secret, **c.terms())


@move(2)
def confide(c):
    """Share a secret with Ana."""
    hers = [each for each in c.cast if each.player == c.evening.people["ana"].id]
    secret = {"name": c.pick(["Marked", "Haunted"]), "secret": Secret.PLAYER} | c.some(turns=[1], remind_after=[1])
    return hers and c.ruling("condition add", character=c.name_of(c.pick(hers)), **secret)


@move(8)
def prepare(c):
    """Write notes, hide and unveil NPCs, and press what only a GM's secrets have."""
    wanted = (ids.Notes, ids.RevealHeld, ids.SwitchScene, ids.SaveKind, ids.Forget, ids.PickSheet, ids.ViewAs)
    wanted += (ids.EditStory, ids.OpenPlace)
    if c.chance(0.4) and (offered := offering(c, c.gm, c.pick(wanted))):
        return Press(c.gm, *c.pick(offered[-4:]))
    return c.pick(
        [
            Typed(c.gm, "gm notes", c.some(0.6, character=[c.one()], text=NOTES)),
            Typed(c.gm, "gm npc", {"name": c.pick(NAMES), "veiled": True, "notes": "lies"} | c.some(hidden=[True])),
            Typed(c.gm, "sheet", {"character": c.one(), "private": True}),
            c.ruling("hide", character=c.one(lambda each: not (each.player or each.hidden))),
            c.ruling("reveal", character=c.one(lambda each: each.veiled or each.made_in), **c.some(veiled=[True])),
        ]
    )


def offering(c, who, wanted):
    """List the controls of a type that someone was lately shown."""
    return [
        (copy, label)
        for copy in c.evening.within_reach(who)[-40:]
        for label, (control, _) in controls.labels(copy.components).items()
        if isinstance(ids.parse(control["custom_id"]), wanted)
    ]


@move(7)
def set_the_scene(c):
    if c.chance(0.3) or not any(each.is_open for each in c.evening.state.scenes.values()):
        cast = c.some(0.6, character=[c.several()]) | c.some(private=[True, True, False])
        return Typed(c.gm, "gm scene start", {"name": c.pick(["Docks", "Crypt"])} | cast, c.pick([Place.TABLE, *Place]))
    return c.ruling(c.pick(["scene join", "scene join", "scene leave"]))


@move(8)
def run_the_table(c):
    """Press what no command does: Away, Clear away, a Freeze's GM Action, and the forms of the GM's screen."""
    wanted = c.pick([ids.Away, ids.ClearAway, ids.GmAction, ids.ClockPress, ids.Screen, ids.Screen])
    who = c.anyone if wanted in (ids.Away, ids.ClockPress) else c.gm
    if offered := offering(c, who, wanted):
        return Press(who, *c.pick([each for each in offered if each[0] is offered[-1][0]]))
    if wanted is ids.GmAction:
        copies = [each for each in c.evening.within_reach(who)[-10:] if "Freeze" in controls.labels(each.components)]
        return Press(who, copies[-1], "Freeze") if copies else c.ruling("panic")
    return c.acting("sheet") if wanted is ids.Away else Typed(c.gm, "gm screen")


@move(6)
def play_from_cards(c):
    """Press what a player does in place of typing: Join, Edit, the rolls on a sheet or a turn's card, and Journal."""
    sources = {
        ids.Join: Typed(c.anyone, "help"),
        ids.EditSheet: c.acting("sheet"),
        ids.PlayerNotes: c.acting("sheet"),
        ids.SheetRoll: c.acting("sheet"),
        ids.TurnRoll: c.acting("turn start"),
        ids.BreakFree: c.ruling("restrain", **c.some(0.5, level=[3], threat=[2])),
        ids.CardPress: Typed(c.gm, "gm downtime") if c.chance(0.5) else c.ruling("call"),
        ids.DiceAgain: roll_dice(c),
        ids.Journal: Typed(c.anyone, "recap"),
    }
    wanted = c.pick([*sources, ids.TurnRoll])
    offered = offering(c, c.anyone, wanted)
    return Press(c.anyone, *c.pick(offered[-2:])) if offered else sources[wanted]


@move(3)
def call_a_mob(c):
    """Call a group to Clash, roll for it, or settle what it rolled."""
    if c.chance(0.6) and (offered := offering(c, c.gm, ids.ApplyAll) or offering(c, c.gm, ids.CardPress)):
        return Press(c.gm, *c.pick(offered[-3:]))
    return Typed(c.gm, "gm call", {"character": "all Thug", "action": "clash"} | c.some(0.5, approach=Approach))


@move(3)
def roll_dice(c):
    options = c.some(0.25, note=NOTES, private=[True], side=Side, character=[c.one()])
    return Typed(c.anyone, "dice", {"pool": c.pick(DICE)} | options)


def switch_the_track(c):
    return Typed(c.gm, "campaign rules", {"ruling": "harm_track", "value": int(not c.evening.state.rules.has_track)})


def harm_an_extra(c):
    who = c.one(lambda each: each.extra)
    heal = c.ruling("heal", character=who, box="all")
    return heal if c.chance(0.3) else c.ruling("harm", character=who, type=c.pick(list(Harm)), amount=c.pick([1, 3]))


@move(3)
def house_rules(c):
    if c.chance(0.2):
        return Typed(c.gm, "campaign rules", {"reset": True})
    if c.chance(0.4):
        ruling = c.pick(["max_rating", "longest_track", "minor_threat", "downtime_actions", "rest_ticks"])
        return Typed(c.gm, "campaign rules", {"ruling": ruling, "value": c.pick([1, 3, 4, 8])})
    rulings = c.some(0.5, max_rating=[3, 4, 8], longest_track=[4, 6, 24], wound_track=[1, 3], rest_ticks=[2])
    lines = ["[rulings]", *(f"{key} = {value}" for key, value in rulings.items())]
    kept = {each.name: each.tier for each in RULES.conditions if each.name == "Restrained" or c.chance(0.8)}
    for name, tier in (kept | c.some(0.5, Soaked=["minor", "major"])).items():
        keys = {"name": name, "tier": tier} | c.some(penalty=[["force"], ["mental"]], turns=[1])
        lines += ["[[conditions]]", *(f"{key} = {json.dumps(value)}" for key, value in keys.items())]
    return Typed(c.gm, "campaign rules", {"file": ("rules.toml", "\n".join(lines).encode())})


@move(3)
def export(c):
    return c.pick([Typed(c.gm, "campaign export"), c.acting("character export")])


@move(1)
def set_up(c):
    return c.pick([Typed(c.gm, "campaign settings", {"name": c.pick(["The Well", "Ashes"])}), Typed(c.gm, "gm board")])


@move(6)
def look(c):
    whole = Typed(c.anyone, c.pick(["party", "history", "pending", "character list", "recap", "recap"]))
    return c.pick([whole, c.acting(c.pick(["sheet", "history", "pending"]))])
