"""The files of `phasewalk run --output`, read by the libraries that they are for."""

import csv
import json
import tempfile
import unittest
from pathlib import Path

import networkx
import numpy as np
from support import SUM_IR, phasewalk


class FilesTest(unittest.TestCase):
    def write(self, name, observe, *flags):
        path = Path(self.enterContext(tempfile.TemporaryDirectory())) / name
        steps = ["--actions=mem2reg,instsimplify", "--reward=IrInstructionCount"]
        phasewalk("run", SUM_IR, *steps, f"--observe={observe}", f"--output={path}", *flags)
        return path

    def test_npy(self):
        vector = np.load(self.write("a.npy", "Autophase"))
        self.assertEqual((vector.dtype, vector.shape, vector[51]), (np.int64, (56,), 9))
        scalar = np.load(self.write("a.NPY", "IrInstructionCount"))
        self.assertEqual((scalar.shape, scalar), ((), 9))

    def test_npz_of_each_step(self):
        with np.load(self.write("a.npz", "autophase,IrInstructionCount", "--each-step")) as arrays:
            self.assertEqual(arrays["Autophase"][:, 51].tolist(), [19, 10, 9])
            self.assertEqual(arrays["IrInstructionCount"].tolist(), [19, 10, 9])

    def test_csv(self):
        with self.write("a.csv", "Autophase,Ir", "--each-step").open(newline="") as file:
            rows = list(csv.DictReader(file))
        self.assertEqual(
            [(row["step"], row["action"], row["reward"], row["Autophase.51"]) for row in rows],
            [("0", "", "0", "19"), ("1", "mem2reg", "9", "10"), ("2", "instsimplify", "10", "9")],
        )
        self.assertEqual(rows[2]["Ir"], self.write("a.ll", "Ir").read_text())

    def test_json(self):
        both = json.loads(self.write("a.json", "Autophase,IrInstructionCountO0").read_text())
        self.assertEqual((both["Autophase"][51], both["IrInstructionCountO0"]), (9, 19))

    def test_floats_and_lists_keep_their_types(self):
        with np.load(self.write("a.npz", "InstCountNorm,choices")) as arrays:
            self.assertEqual(arrays["InstCountNorm"].dtype, np.float32)
            self.assertAlmostEqual(float(arrays["InstCountNorm"][0]), 4 / 9, places=6)
            self.assertEqual(arrays["choices"].shape, (2,))

    def test_networkx_reads_programl(self):
        data = json.loads(self.write("a.json", "Programl").read_text())
        graph = networkx.node_link_graph(data, edges="links")
        self.assertIsInstance(graph, networkx.MultiDiGraph)
        # Nine instructions, and the root.
        self.assertEqual(sum(kind == 0 for _, kind in graph.nodes(data="type")), 10)
        self.assertEqual(graph.number_of_edges(), len(data["links"]))
