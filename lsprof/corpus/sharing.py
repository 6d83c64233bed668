"""Handing out a corpus's contents so that no caller's change reaches a later answer."""

import numpy as np
import pandas as pd


class OwnCopy:
    """An attribute whose table is copied on the way in and out. Pandas copies the data only on a write."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = f"_{name}"

    def __get__(self, instance: object, owner: type | None = None) -> pd.DataFrame:
        if instance is None:  # which tells a dataclass that the field has no default
            raise AttributeError(self._name)
        return vars(instance)[self._name].copy(deep=False)

    def __set__(self, instance: object, table: pd.DataFrame) -> None:
        vars(instance)[self._name] = table.copy(deep=False)


def read_only(values: np.ndarray) -> np.ndarray:
    values.flags.writeable = False
    return values
