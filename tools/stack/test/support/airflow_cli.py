"""Runs commands of Airflow's command line in one process, since each start takes seconds."""

from airflow.cli.cli_parser import get_parser
from serve import serve


def airflow(*words):
    arguments = get_parser().parse_args(words)
    arguments.func(arguments)


serve(airflow)
