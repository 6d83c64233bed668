"""How often a place's name is read rightly, and how fast regions are: python benchmarks/places.py"""

import time
from collections.abc import Callable

import numpy as np
import pandas as pd
from anyascii import anyascii

from lsprof import Settings
from lsprof.geo import Positions, find_place, gazetteer, locate_points
from lsprof.geo.distance import miles_between, unit_vectors
from lsprof.geo.divisions import divisions
from lsprof.importing.towns import locate_places

TOWNS = 5000
RIGHT_MILES = 25
USERS = 1_000_000


def spellings(row: int) -> dict[str, str]:
    town, known = gazetteer().name(row), divisions()
    division = gazetteer().town(row).division
    country = known.name[known.country_of(division)]
    state = known.state[division] or country
    return {
        "Town, State, Country": f"{town}, {known.full_name(division)}",
        "Town, State": f"{town}, {state}",
        "Town, Country": f"{town}, {country}",
        "Town, code": f"{town}, {known.postal[division] or known.country[division]}",
        "town state": anyascii(f"{town} {state}").lower(),
    }


def read_towns(rows: np.ndarray) -> pd.DataFrame:
    """Each town and spelling, read as one file, and its fate: `town`, `area`, `nowhere` or `wrong`."""
    asked = pd.DataFrame(
        [(row, way, text) for row in rows.tolist() for way, text in spellings(row).items()],
        columns=["row", "way", "town"],
    )
    found = locate_places(asked[["town"]])
    truth = {name: values[asked["row"]] for name, values in gazetteer().columns.items()}
    country, state = divisions().columns(truth["division"])
    miles = miles_between(unit_vectors(found["lat"], found["lon"]), unit_vectors(truth["lat"], truth["lon"]))
    in_area = (
        found["lat"].isna()
        & (found["country"] == country)
        & ((found["state"] == state) | (found["state"] == ""))
    )
    fates = np.select(
        [miles <= RIGHT_MILES, in_area, found["fault"] != ""], ["town", "area", "nowhere"], "wrong"
    )
    return asked.assign(fate=fates, label=found["label"])


def draws(count: int = TOWNS, seed: int = 0) -> dict[str, np.ndarray]:
    random, people = np.random.default_rng(seed), gazetteer().columns["population"].astype(float)
    return {
        "towns of 15,000 or more": random.choice(len(gazetteer().towns), count, replace=False),
        "all towns, by population": random.choice(len(people), count, replace=False, p=people / people.sum()),
        "all towns alike": random.choice(len(people), count, replace=False),
    }


def check_boundaries() -> None:
    """On towns that are too small to have been used to correct them."""
    towns = gazetteer().columns
    small = towns["population"] < 5000
    country, state = locate_points(towns["lat"][small], towns["lon"][small])
    own_country, own_state = divisions().columns(towns["division"][small])
    in_state = (state == own_state) | (own_state == "")
    shares = np.mean(country == own_country), np.mean(in_state)
    print("Towns under 5,000: {:.1%} fall in their country, and {:.1%} in their state".format(*shares))


def milliseconds(work: Callable[..., object], *arguments: object) -> float:
    start = time.process_time()
    work(*arguments)
    return 1000 * (time.process_time() - start)


def time_regions() -> None:
    random, towns = np.random.default_rng(0), gazetteer().towns
    people = towns["population"] * np.where(towns["country_code"] == "US", 10.0, 1.0)
    homes = towns.iloc[random.choice(len(towns), USERS, p=people / people.sum())]
    lat, lon = (homes[axis].to_numpy() + random.normal(0, 0.1, USERS) for axis in ("lat", "lon"))
    print(f"{USERS:,} simulated users, CPU time")
    print(f"  their countries and states: {milliseconds(locate_points, lat, lon):,.0f} ms")
    country, state = locate_points(lat, lon)
    positions = Positions(pd.DataFrame({"lat": lat, "lon": lon, "country": country, "state": state}))
    find_place("France").weights(Positions(positions.users[:100]), Settings())  # compiles
    first = sum(
        milliseconds(positions.weights, find_place(name), Settings()) for name in ("Paris", "Ohio", "Peru")
    )
    print(f"  first use, which builds the indexes: {first:,.0f} ms")
    for name in ("Houston", "Chicago", "Texas", "Germany", "India", "United States"):
        print(
            f"  weights for {name}: {milliseconds(positions.weights, find_place(name), Settings()):,.0f} ms"
        )


if __name__ == "__main__":
    for title, rows in draws().items():
        results = read_towns(rows)
        shares = pd.crosstab(results["way"], results["fate"], normalize="index", margins=True)
        print(title, (100 * shares).round(2), "", sep="\n")
    check_boundaries()
    time_regions()
