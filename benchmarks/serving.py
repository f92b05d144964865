"""`justirec serve` against two plain Serve apps, one after another. Each app is sent the same requests.

    python benchmarks/serving.py RUN [--seconds 6] [--bursts 2]

Plain has a replica on each CPU, which calls a `Justifier` and checks nothing. Empty does nothing, in two hops.
"""

import argparse
from dataclasses import asdict
from itertools import islice

from clients import measure
from features import REQUESTS, citations
from interfaces import free_port, served

from justirec import Justifier
from justirec.cluster.session import ray_session
from justirec.store.storage import portable

QUIET = {"log_level": "ERROR", "enable_access_log": False}


class Hop:
    def __init__(self, after=None, is_first=False):
        self.after, self.is_first = after, is_first

    async def __call__(self, request):
        body = await request.json() if self.is_first else request
        return await self.after.remote(body) if self.after else body


class Plain:
    def __init__(self, run):
        self.justifier = Justifier.load(run)

    async def __call__(self, request):
        return {"answers": list(map(asdict, self.justifier.justify(**await request.json())))}


def loads(run):
    """Per name, a route and what makes a request for it from a `Random`. The first are those that plain has too."""
    justifier = Justifier.load(run)
    catalogue = justifier.catalogue
    reviews = (catalogue.run / "reviews").read_table()
    users, items, texts = (reviews[name].drop_null().unique().to_pylist() for name in ("user_id", "item_id", "text"))
    cited = list(islice(citations(justifier, items), 200))

    def slate(size, **options):
        return lambda r: {"user_id": r.choice(users), "item_ids": r.sample(items, min(size, len(items))), **options}

    shared = {"justify 1 item": ("justify", slate(1)), "justify 20 items": ("justify", slate(20))}
    if "ref2seq" in catalogue.generators:
        shared["justify 1 item by ref2seq"] = "justify", slate(1, model="ref2seq")
        shared["justify 20 items by ref2seq"] = "justify", slate(20, model="ref2seq")
    own = {f"justify 20 items{how}": ("justify", slate(20, **options)) for how, options in REQUESTS.items() if options}
    own |= {
        "highlights of 1 item": ("highlights", lambda r: {"item_ids": [r.choice(items)]}),
        "tastes": ("tastes", lambda r: {"user_id": r.choice(users)}),
        "find items": ("items", lambda r: {"q": catalogue.title(item := r.choice(items)) or item}),
        "a cited review": ("review", lambda r: r.choice(cited)),
        "label 1 review": ("label", lambda r: {"texts": [r.choice(texts)]}),
        "expand": ("expand", lambda r: {"phrases": [r.choice(texts)[:30]]}),
    }
    return shared, own


def each(app, url, named_loads, seconds, plain=None):
    """Prints and gives the rates, with one client and with eight."""
    rates = {}
    for name, load in named_loads.items():
        measure(url, load, 4, seconds / 2, f"warming up {name}")
        for clients in (1, 8):
            case = f"{name}, {clients} clients"
            rates[case], line = measure(url, load, clients, seconds, case)
            ratio = f", {rates[case] / plain[case]:.2f} times plain" if case in (plain or ()) else ""
            print(f"{app}, {case}: {line}{ratio}", flush=True)
    return rates


def baselines(run, shared, seconds):
    with ray_session():
        import ray
        from ray import serve

        port, hop = free_port(), serve.deployment(Hop, ray_actor_options={"num_cpus": 0})
        serve.start(proxy_location="HeadOnly", http_options={"host": "127.0.0.1", "port": port}, logging_config=QUIET)
        serve.run(hop.bind(hop.bind(hop.bind()), True), logging_config=QUIET)
        each("empty", f"http://127.0.0.1:{port}", dict(islice(shared.items(), 1)), seconds)
        serve.delete("default")
        plain = serve.deployment(Plain, num_replicas=int(ray.cluster_resources()["CPU"]))
        serve.run(plain.bind(run), logging_config=QUIET)
        return each("plain", f"http://127.0.0.1:{port}", shared, seconds)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("run", type=portable)
    parser.add_argument("--seconds", type=float, default=6)
    parser.add_argument("--bursts", type=int, default=2, help="of 400 clients, to see whether memory stays level")
    args = parser.parse_args()
    shared, own = loads(args.run)
    plain = baselines(args.run, shared, args.seconds)
    with served(args.run) as url:
        each("ours", url, shared | own, args.seconds, plain)
        for burst in range(args.bursts):
            print(
                "ours, 400 clients:", measure(url, shared["justify 20 items"], 400, args.seconds, burst)[1], flush=True
            )


if __name__ == "__main__":
    main()
