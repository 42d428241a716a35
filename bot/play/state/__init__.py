"""What an action works on: the `Table`, its subjects, its report, and the viewer who says what a reader sees."""
