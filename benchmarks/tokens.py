"""The size of a rung 3 prompt as the demo gains metrics: `uv run python -m benchmarks tokens`.

The model is scripted, so the tokens are AskData's own estimate of the real prompts, and say nothing about accuracy.
"""

from benchmarks.stage import scratch_home, start_django

RUNG_1 = "上个月华东区各品类销售额前五"
RUNG_3 = ("上个月华东区的进账", "takings by category last month")
MORE_METRICS = (0, 100, 1000)


def main() -> None:
    from django.conf import settings
    from django.contrib.auth.models import User

    from agents.asking import ask
    from agents.rehearsal import Rehearsal
    from agents.releases.current import Published, published
    from askdata.demo.install import ensure_demo
    from tests.model_server import ModelServer

    ensure_demo()
    user, server = User.objects.create_superuser("benchmark"), ModelServer()
    settings.ASKDATA_MODEL_URL, settings.ASKDATA_MODEL = server.url, "scripted"
    answer = ask(user, RUNG_1)
    assert answer.request and answer.source
    metric, content = answer.request.measures[0].metric, published().content
    demo = content.definitions[answer.source]
    words = [{"said": said, "means": metric} for said in ("进账", "takings")]
    plan = {"intent": "data", "metrics": [metric], "words": words}
    extras = ({"where": [{"on": "region", "values": ["华东"]}]}, {"by": list(answer.request.group_by)})
    for count in MORE_METRICS:
        copies = (demo.metric[metric].model_copy(update={"name": f"copy_{n}", "names": ()}) for n in range(count))
        grown = {answer.source: demo.replacing(metrics=(*demo.metrics, *copies))}
        release = Published(None, content.replacing(definitions=grown))
        for question, extra in zip(RUNG_3, extras, strict=True):
            server.queue(plan | extra)
            answer = Rehearsal(user, release).ask(question, agree=True)
            print(f"{len(demo.metrics) + count:>5} metrics: rung {answer.rung}, {answer.usage}  {question}")
    server.close()


if __name__ == "__main__":
    with scratch_home():
        start_django()
        main()
