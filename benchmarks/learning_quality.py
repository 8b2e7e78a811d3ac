"""Print what the shipped scorer and the mood patterns make of a file of labelled messages.

The scorer was trained on the shared messages, so for those only train_scorer.py's figures are fair.
"""

import argparse
from pathlib import Path

from brain.learn.language.mood import frustration_in
from brain.learn.scoring import shipped_scorer
from labelled_messages import outcome_of, print_figures, read_messages, share


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("messages", type=Path, help="a file like messages.jsonl.gz")
    parser.add_argument("--rows", choices=("all", "even", "odd"), default="all")
    arguments = parser.parse_args()
    if not arguments.messages.is_file():
        parser.error(f"{arguments.messages} is not a file")
    rows = list(read_messages(arguments.messages))
    chosen = {"all": rows, "even": rows[::2], "odd": rows[1::2]}[arguments.rows]
    messages = [message for message in chosen if not message.is_borderline]
    print(f"{len(messages)} clear cases, model-labelled ({arguments.rows} rows)")
    print_figures([outcome_of(message, shipped_scorer()) for message in messages])
    frustrated = [message for message in messages if message.label == "frustrated"]
    upset = [message for message in messages if frustration_in(message.text)]
    print(f"frustrated: precision {share(upset, frustrated.__contains__)}", end=", ")
    print(f"recall {share(frustrated, upset.__contains__)}")


if __name__ == "__main__":
    main()
