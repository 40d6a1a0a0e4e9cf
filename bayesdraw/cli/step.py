import click


@click.command()
def step():
    pass
