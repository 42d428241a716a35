"""The state that an action works on: the `Table`, its subjects, its report and its viewers."""
