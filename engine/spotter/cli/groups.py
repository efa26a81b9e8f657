import click


class ListingGroup(click.Group):
    """A group whose `list` command runs when none is named."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if not {*self.commands, "-h", "--help"} & set(args):
            args = ["list", *args]
        return super().parse_args(ctx, args)
