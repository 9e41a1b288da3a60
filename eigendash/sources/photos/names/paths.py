"""The names that a value of `names` gives, and the other values that a question may offer."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from glob import escape
from itertools import combinations_with_replacement, product, repeat
from operator import eq

import numpy as np

from eigendash.faces.people import name_key, unify_spellings
from eigendash.faces.summary import spaced_indices
from eigendash.sources.photos.names import rule
from eigendash.sources.photos.names.pattern import NAME, Part, by_pattern, parts_of, pattern_for
from eigendash.types import Array
from eigendash.words import count, listed

_EXAMPLES = 3  # paths whose parts are tried as the name
_SAMPLE = 100  # paths that are enough to tell what the file names are like
_MOST_PARTS = 6  # of one folder or file name
_WIDTHS = range(2, 6)  # of a photo's number or code that follows a name without a separator
_MOST_UNNAMED = 0.1  # Another reading is not offered if it leaves a larger share without a name.


@dataclass(frozen=True, eq=False)
class Naming:
    """The person of each photo, or "", with the `value` of the `option` that gives these names."""

    value: str
    labels: list[str]
    option: str = "names"

    def __str__(self) -> str:
        people = f"{count(len(self.people), 'person', 'people')}: {listed(self.people)}"
        return people if self.people else "no names"

    @cached_property
    def people(self) -> list[str]:
        """The distinct names, in order of first appearance."""
        return [name for name in dict.fromkeys(self.labels) if name]

    @cached_property
    def groups(self) -> Array:
        """For each photo, the position of the first with its name. An unnamed photo is alone."""
        first: dict[str, int] = {}
        return np.array([first.setdefault(n, i) if n else i for i, n in enumerate(self.labels)])

    def example(self, files: Sequence[str]) -> tuple[str, str]:
        """Return the first file that has a name, or else the first of all, and that name."""
        first = next((i for i, name in enumerate(self.labels) if name), 0)
        return files[first], self.labels[first]

    def rivals(self, other: "Naming") -> bool:
        """Return whether this names several people, and not just the other's people by number."""
        are_numbers = not rule.differ_in_words(self.people)
        if len(self.people) < 2 or (are_numbers and np.array_equal(self.groups, other.groups)):
            return False
        return not rule.mostly(map(eq, map(name_key, self.labels), map(name_key, other.labels)))


@dataclass(frozen=True)
class Paths:
    """The paths of a source's photos, and the name of the source itself.

    A folder of that name which holds everything is the source, as in a ZIP or an uploaded folder.
    """

    files: Sequence[str]
    title: str = ""

    def named_by(self, option: str) -> Naming:
        """Return the names that a keyword or a pattern gives."""
        files = self.files
        if option == "paths":
            own = [name_key(folder) for folder in self._holders[:1]].count(name_key(self.title))
            labels = rule.by_rule(files, own)
        elif option == "folders":
            labels = [[self.title, *file.split("/")][-2] for file in files]
        elif option == "files":
            labels = rule.by_file_names(files)
            if not any(labels):
                labels = [stem if stem.isdecimal() else "" for stem in rule.stems(files)]
        elif option in ("source", "none"):
            labels = [
                [self.title or "person 1", *self._holders][-1] if option == "source" else ""
            ] * len(files)
        else:
            labels = by_pattern(option, files)
        return Naming(option, unify_spellings(labels))

    def other_namings(self) -> list[Naming]:
        """Return one naming for each way in which a part of the paths groups the photos."""
        # Most options fail or repeat another, which a few paths show at little cost.
        few = Paths([self.files[i] for i in spaced_indices(len(self.files), _SAMPLE)], self.title)
        options: dict[tuple[str, ...], str] = {}
        for naming in map(few.named_by, dict.fromkeys(self._options())):
            if naming.labels.count("") <= _MOST_UNNAMED * len(few.files) and len(naming.people) > 1:
                options.setdefault(tuple(naming.labels), naming.value)
        distinct: dict[bytes, Naming] = {}
        for naming in map(self.named_by, options.values()):
            is_serial = len(naming.people) == len(self.files) and rule.mostly(
                rule.names_nobody(name.rpartition("/")[2]) for name in naming.people
            )
            if not is_serial:
                distinct.setdefault(naming.groups.tobytes(), naming)
        return list(distinct.values())

    def are_classes(self, naming: Naming) -> bool:
        """Return whether there is a folder for each name, and the paths say nothing besides."""
        folders = [file.split("/")[len(self._holders) : -1] for file in self.files]
        if max(map(len, folders)) != 1 or len(naming.people) < 2:
            return False
        some = {i: "".join(folders[i]) for i in spaced_indices(len(folders), _SAMPLE).tolist()}
        stems = rule.stems([self.files[i] for i in some])
        rests = map(str.replace, stems, some.values(), repeat(""))
        words = Counter(map(rule.without_numbers, rests))
        # Folders such as `Ada_train` and `Bob_test` combine a few names with a few other words.
        starts, *_, ends = zip(
            *(re.split(r"([-_ ])|$", n, maxsplit=1) for n in naming.people), strict=True
        )
        are_combined = 2 * max(len(set(starts)), len(set(ends))) <= len(naming.people)
        by_folder = rule.mostly(name_key(f) == name_key(naming.labels[i]) for i, f in some.items())
        return by_folder and 2 * max(words.values()) > len(some) and not are_combined

    @cached_property
    def _holders(self) -> list[str]:
        return rule.shared_folders([file.split("/")[:-1] for file in self.files])

    def _options(self) -> Iterator[str]:
        """Yield keywords and patterns, the plainest first."""
        examples = [self.files[i] for i in spaced_indices(len(self.files), _EXAMPLES)]
        stems = rule.stems(examples)
        has_file_names = rule.differ_in_words(stems) or not rule.is_cameras(stems[0])
        yield from ("folders", "files")
        for file in examples:
            depth = file.count("/")
            folders: list[Part] = []
            for level in range(len(self._holders), depth + has_file_names):
                parts = [part for part in parts_of(file) if part.level == level][:_MOST_PARTS]
                is_split = rule.is_nobodys(file.split("/")[level])  # It parts no people.
                spans = combinations_with_replacement(parts, 2)
                for first, last in sorted(spans, key=lambda span: span[0].start - span[1].end):
                    yield pattern_for(file, first, last)
                    if folders and first is parts[0] and not is_split:  # namesakes
                        yield pattern_for(file, folders[-1], last)
                folders += parts[:1]
        if has_file_names:  # `person0102`, `AF01ANS`, `12b` and `AdaLeft` have no separator.
            yield f"{NAME}[a-z]"
            first_part = parts_of(examples[0].rpartition("/")[2])[:1]
            for part, skipped, width in product(first_part, ("", "?"), _WIDTHS):
                pattern = pattern_for(examples[0].rpartition("/")[2], part, part)
                yield pattern.replace(NAME, skipped + NAME + "?" * width)
            yield f"{NAME}[A-Z]*"
        yield from self._with_groups_of_people()

    def _with_groups_of_people(self) -> Iterator[str]:
        """Yield a pattern that looks inside the few folders that have no photos of their own."""
        above = "*/" * len(self._holders)
        paths = [file.split("/")[len(self._holders) : -1] for file in self.files]
        filled = {path[0] for path in paths if len(path) == 1}
        groups = sorted({path[0] for path in paths if path} - filled)
        if 0 < len(groups) <= _MOST_PARTS and "|" not in "".join(groups):
            inside = (f"{above}{escape(group)}/{NAME}/*" for group in groups)
            yield "|".join([*inside, f"{above}{NAME}/*"])
