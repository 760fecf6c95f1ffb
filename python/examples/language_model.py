"""Scores a language model from Hugging Face on 100 positions. A call that was stopped goes on from its log."""

import sys

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

import nim_arena

NAME = sys.argv[1] if sys.argv[1:] else "HuggingFaceTB/SmolLM2-135M-Instruct"
GAME = nim_arena.Game([1, 3, 5, 7, 9], "normal")
tokenizer = AutoTokenizer.from_pretrained(NAME, padding_side="left")
model = AutoModelForCausalLM.from_pretrained(NAME, dtype=torch.float32)


def prompt(piles: tuple[int, ...]) -> str:
    board = ", ".join(f"pile {pile} has {size}" for pile, size in enumerate(piles))
    question = (
        f"We play Nim, and whoever takes the last stick wins. Now {board}. "
        "Which pile do you take from, and how many sticks?"
    )
    chat = tokenizer.apply_chat_template(
        [{"role": "user", "content": question}], tokenize=False, add_generation_prompt=True
    )
    return f"{chat}I choose pile "


def continued(texts: list[str]) -> list[str]:
    """The next token of each text. A model this small follows no format, so its answer is led one number at a time."""
    inputs = tokenizer(texts, return_tensors="pt", padding=True)
    output = model.generate(**inputs, max_new_tokens=1, do_sample=False)
    return list(tokenizer.batch_decode(output[:, -1:]))


def answers(positions: list[tuple[int, ...]]) -> list[str]:
    prompts = [prompt(piles) for piles in positions]
    chosen = continued(prompts)
    takes = continued([f"{text}{pile} and take " for text, pile in zip(prompts, chosen, strict=True)])
    return [f"[{pile} {take}]" for pile, take in zip(chosen, takes, strict=True)]


if __name__ == "__main__":
    log = f"{NAME.replace('/', '-')}.jsonl"
    scored = nim_arena.evaluate(
        nim_arena.Batched(answers, 10), GAME, sample=100, stratify=True, on_illegal="wrong", log=log
    )
    chance = nim_arena.evaluate("random", GAME, sample=100, stratify=True)
    print(f"accuracy {scored.accuracy:.0%}, with {scored.illegal} illegal answers; chance is {chance.accuracy:.0%}")
    for stratum in scored.strata or []:
        print(f"{stratum.least} to {stratum.most} sticks: {stratum.accuracy:.0%} of {stratum.positions}")
