"""Labelling a run shard by shard, with no Ray in it. `justirec.pipelines` spreads these steps over a cluster."""
