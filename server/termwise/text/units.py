"""Units of measure: their names in each language, from CLDR, and their sizes."""

from collections import defaultdict
from functools import cache
from typing import NamedTuple

import regex

from termwise.text.languages import locale
from termwise.text.words import UNSPACED


class Unit(NamedTuple):
    dimension: str
    size: float
    offset: float = 0

    def in_base_units(self, value: float) -> float:
        return (value + self.offset) * self.size


# By CLDR's dimension: its name for the unit (- if it has none), the size, and the symbols.
_TABLE = {
    "length": "nanometer 1e-9 nm; micrometer 1e-6 µm μm; millimeter .001 mm; centimeter .01 cm;"
    'meter 1 m; kilometer 1e3 km; inch .0254 in " ″ ”; foot .3048 ft; yard .9144 yd; mile 1609.344',
    "area": "square-centimeter 1e-4 cm² cm2; - 1e-6 mm² mm2; square-meter 1 m² m2; hectare 1e4 ha;"
    "square-kilometer 1e6 km² km2; square-foot .0929 ft²; acre 4046.86; square-mile 2589988",
    "volume": "- 1e-6 µl μl; milliliter .001 ml mL; centiliter .01 cl; deciliter .1 dl;"
    "liter 1 l L; cubic-centimeter .001 cm³ cm3; cubic-meter 1e3 m³ m3; gallon 3.7854 gal",
    "mass": "microgram 1e-6 µg μg mcg; milligram .001 mg; gram 1 g; kilogram 1e3 kg; tonne 1e6 t;"
    "ounce 28.3495 oz; pound 453.592 lb lbs",
    "duration": "microsecond 1e-6 µs μs; millisecond .001 ms; second 1 s sec; minute 60 min;"
    "hour 3600 h; day 86400; week 604800; month 2629800; year 31557600",
    "pressure": "pascal 1 Pa; hectopascal 100 hPa; kilopascal 1e3 kPa; megapascal 1e6 MPa;"
    "millibar 100 mbar; bar 1e5 bar; pound-force-per-square-inch 6894.76 psi PSI;"
    "atmosphere 101325 atm; millimeter-ofhg 133.322 mmHg",
    "speed": "kilometer-per-hour 1 km/h kph; mile-per-hour 1.609344 mph; meter-per-second 3.6 m/s",
    "power": "milliwatt .001 mW; watt 1 W; kilowatt 1e3 kW; megawatt 1e6 MW; horsepower 740 hp",
    "energy": "joule 1 J; kilojoule 1e3 kJ; kilocalorie 4184 kcal; - 3600 Wh;"
    "kilowatt-hour 3.6e6 kWh; - 3.6e9 MWh",
    "force": "newton 1 N; - 1e3 kN; pound-force 4.44822 lbf",
    "torque": "newton-meter 1 Nm N·m; - .01 Ncm; pound-force-foot 1.35582 ft-lb lb-ft ft·lb lbf·ft",
    "frequency": "hertz 1 Hz; kilohertz 1e3 kHz; megahertz 1e6 MHz; gigahertz 1e9 GHz",
    "electric/voltage": "- .001 mV; volt 1 V; - 1e3 kV",
    "electric/current": "milliampere .001 mA; ampere 1 A",
    "digital": "kilobyte 1e3 kB KB KiB; megabyte 1e6 MB MiB; gigabyte 1e9 GB GiB;"
    "terabyte 1e12 TB TiB; byte 1; bit .125",
    "concentr": "percent .01 % ％; permille .001 ‰",
    "temperature": "celsius 1 °C ºC ℃; fahrenheit .5555556 °F ºF ℉; kelvin 1",
}
_OFFSETS = {"celsius": 273.15, "fahrenheit": 459.67}
_UNITS = [
    (f"{dimension.partition('/')[0]}-{name}", Unit(dimension, float(size), offset), symbols)
    for dimension, entries in _TABLE.items()
    for name, size, *symbols in map(str.split, entries.split(";"))
    for offset in [_OFFSETS.get(name, 0)]
]
_SYMBOLS = {symbol: unit for _, unit, symbols in _UNITS for symbol in symbols}
_GAP = regex.compile(r"[\s\-\u2011]?")
_LETTER = regex.compile(rf"[[\p{{L}}\p{{M}}\d'’]--[{UNSPACED}]]*", regex.V1)
_SPACED_DEGREE = regex.compile(r"(?<=^[°º])\s")
_LONGEST_NAME = 32
_LONGEST_ENDING = 3


class Named(NamedTuple):
    units: frozenset[Unit]
    """What the name can mean."""
    text: str
    is_sure: bool
    """It is not also a word or an initial, as "in" and "t" are."""


@cache
def _names(language: str) -> tuple[dict[str, set[Unit]], dict[str, set[Unit]]]:
    """Whole names, and the stems that an ending may follow."""
    names: defaultdict[str, set[Unit]] = defaultdict(set)
    stems: defaultdict[str, set[Unit]] = defaultdict(set)
    # Babel formats a unit, but has no public list of its forms.
    patterns = locale(language)._data["unit_patterns"]  # noqa: SLF001
    for key, unit, _ in _UNITS:
        for length in ("long", "short"):
            for pattern in patterns.get(key, {}).get(length, {}).values():
                if pattern.startswith("{0}") and (name := " ".join(pattern[3:].lower().split())):
                    for spelling in {name.rstrip("."), name.replace("meter", "metre").rstrip(".")}:
                        names[spelling].add(unit)
                    if length == "long" and len(name) > 3:
                        stems[name if len(name) < 5 else name[:-1]].add(unit)
    for name in [name for name in names if "liter" in name]:
        names[name.replace("liter", "litre")] = names[name]
    return dict(names), dict(stems)


def unit_at(text: str, start: int, language: str) -> Named | None:
    """The unit that follows a number which ends at `start`."""
    gap = _GAP.match(text, start)
    ahead = _SPACED_DEGREE.sub("", text[gap.end() if gap else start :][:_LONGEST_NAME])
    names, stems = _names(language)
    lower = ahead.lower().replace("\u00a0", " ")
    for size in range(len(ahead), 0, -1):
        written, name = ahead[:size], lower[:size]
        if written not in _SYMBOLS and name not in names and name not in stems:
            continue
        ending = _LETTER.match(ahead, size)
        extra = len(ending[0]) if ending and not regex.match(f"[{UNSPACED}]", name[-1]) else 0
        if not extra and written in _SYMBOLS:
            is_sure = written not in ("in", '"', "”", "t", "J", "N")
            return Named(frozenset([_SYMBOLS[written]]), written, is_sure)
        if not extra and name in names:
            return Named(frozenset(names[name]), written, size > 2 or not name.isascii())
        if extra <= _LONGEST_ENDING and name in stems:
            return Named(frozenset(stems[name]), ahead[: size + extra], True)
    return None
