import click


@click.command()
def prob():
    pass
