"""SMMSN's sizes and schedule under each preset."""

from __future__ import annotations

from dataclasses import asdict, dataclass, replace

from omicsub.record.fields import Step


@dataclass(frozen=True)
class Settings:
    widths: tuple[int, ...]
    neighbours: int
    restarts: int
    batch_size: int | None  # a larger cohort is cut at random into parts, each with its own graphs, which take turns
    learning_rate: float
    pretraining_steps: int  # the autoencoders alone
    guided_steps: int  # all four losses, with the fused graph's memberships as the target P
    free_steps: int  # all four losses, with P from Q, as in the paper
    fusion_weight: float  # lambda 1
    clustering_weight: float  # lambda 2
    graph_weight: float  # lambda 3
    single_omic_weight: float  # of equation 16 for each omic alone
    cpu_bfloat16: bool

    def batches(self, patients: int) -> int:
        return -(-patients // (self.batch_size or patients))

    def step(self, patients: int) -> Step:
        schedule = (
            "trained for {guided_steps} with that clustering as the target"
            if self.guided_steps
            else "given centres by k-means"
        )
        single = ", and {single_omic_weight} for each omic alone" if self.single_omic_weight else ""
        turns = " Steps took turns among {batches} random parts of the cohort, each with graphs of its own."
        turns *= self.batches(patients) > 1
        return Step.of(
            "smmsn",
            "SMMSN networks (widths {widths}; {neighbours} neighbours; loss weights {fusion_weight}, "
            f"{{clustering_weight}} and {{graph_weight}}{single}; Adam at {{learning_rate}}) were "
            f"pretrained for {{pretraining_steps}} steps, {schedule}, and self-supervised for {{free_steps}}.{turns}",
            batches=self.batches(patients),
            **asdict(self) | {"widths": ", ".join(map(str, self.widths))},
        )

    def force_guide(self) -> Settings:
        return replace(self, guided_steps=200, free_steps=0, graph_weight=1.0, single_omic_weight=0.0)


PRESETS = {
    "default": Settings(
        widths=(48, 32, 16),
        neighbours=15,
        restarts=6,
        batch_size=1500,
        learning_rate=1e-2,
        pretraining_steps=15,
        guided_steps=20,
        free_steps=45,
        fusion_weight=0.1,
        clustering_weight=1.0,
        graph_weight=0.3,
        single_omic_weight=1.0,
        cpu_bfloat16=False,
    ),
    "paper": Settings(
        widths=(500, 500, 2000, 10),
        neighbours=5,
        restarts=1,
        batch_size=None,
        learning_rate=1e-3,
        pretraining_steps=100,
        guided_steps=0,
        free_steps=200,
        fusion_weight=0.1,
        clustering_weight=0.1,
        graph_weight=0.01,
        single_omic_weight=0.0,
        cpu_bfloat16=True,
    ),
}
