"""What Explore's buttons, keys and clicks should do, written as plainly as possible."""

import covercore as cc


class PlainModel:
    def __init__(self, world):
        self.world, self.steps, self.position = world, [], 0
        self.method, self.selected = "covering", None
        # Where a step replaced undone ones: the steps before and after, and its position.
        self.forks, self.undone_forks = [], []

    def placed(self):
        placed = cc.discover(self.world, "none")
        for step in self.steps[: self.position]:
            placed = (
                cc.add_step(placed, step) if isinstance(step, str) else cc.add_pair(placed, *step)
            )
        return placed

    def do(self, action):
        """A state's number, a method's name, or one of the words below."""
        if action in ("covering", "eigen"):
            self.method = action
            return
        first, self.selected = self.selected, None
        if isinstance(action, int):
            self.click(first, action)
        elif action == "add":
            self.take(self.method)
        elif action == "forward":
            self.forward()
        elif action == "undo":
            self.undo()
        elif action == "redo":
            self.redo()
        elif action != "escape":
            self.move({"back": -1, "reset": -self.position}[action])

    def click(self, first, state):
        if first is None:
            self.selected = state
        elif first != state and not self.placed().graph.joins(first, state):
            self.take(tuple(self.world.named([first, state])))

    def move(self, by):
        self.position = min(max(self.position + by, 0), len(self.steps))

    def take(self, step):
        waiting = self.steps[self.position :]
        if waiting[:1] != [step]:
            steps = [*self.steps[: self.position], step]
            if waiting:
                self.forks.append((self.steps, steps, self.position))
            self.steps = steps
        self.position += 1
        self.undone_forks = []

    def forward(self):
        waiting = self.steps[self.position :]
        methods = [step for step in self.steps if isinstance(step, str)]
        if waiting and (isinstance(waiting[0], tuple) or methods[-1] == self.method):
            self.move(1)
        else:
            self.take(self.method)

    def undo(self):
        if self.forks and self.forks[-1][1][: self.forks[-1][2] + 1] == self.steps[: self.position]:
            before, _, position = self.forks.pop()
            self.undone_forks.append((before, self.steps, position))
            self.steps = before
        self.move(-1)

    def redo(self):
        if self.undone_forks:
            before, later, position = self.undone_forks[-1]
            if before[:position] == self.steps[: self.position]:
                self.forks.append(self.undone_forks.pop())
                self.steps = later
        self.move(1)
