"""``ensue profile``: list, show, edit and delete what is kept about each user."""

import argparse

import yaml

from ensue.cli.common import Outcome, say
from ensue.model.files import InputError, unknown
from ensue.model.profiles import Profile, Profiles, usual_folder


def _edited(profile: Profile, options: argparse.Namespace) -> Profile:
    if options.step == "fact":
        return profile.told(facts=[options.text])
    if options.step == "example":
        return profile.without(options.thing).told(examples=[(options.thing, options.place)])
    if options.step == "correct":
        return profile.told(corrections=[(options.thing, options.place)])
    if (less := profile.without(options.text)) == profile:
        entries = [*profile.facts, *profile.examples, *profile.corrections]
        raise InputError(unknown("fact or thing", options.text, entries))
    return less


def main(options: argparse.Namespace) -> Outcome:
    profiles = Profiles(usual_folder())
    if options.step == "list":
        say("\n".join(users := profiles.users()) or f"There is no profile in {profiles.folder}")
        return True, {"users": users}
    path = profiles.path(options.user)
    if options.step in ("show", "forget", "delete") and not path.exists():
        raise InputError(unknown("user", options.user, profiles.users()))
    if options.step == "delete":
        profiles.delete(options.user)
        say(f"Deleted {path}")
        return True, {"deleted": str(path)}
    if options.step == "show":
        profile = profiles.load(options.user)
    else:
        profile = profiles.change(options.user, lambda old: _edited(old, options))
    content = profile.model_dump(mode="json", exclude={"format"})
    say(f"# {path}", "dim")
    say(yaml.safe_dump(content, sort_keys=False, allow_unicode=True).rstrip())
    return True, content | {"file": str(path)}
