import io

from kombu import Connection

from metadata.broker import app


def test_a_message_is_not_seen_until_it_is_whole(tmp_path, monkeypatch):
    options = {"data_folder_in": str(tmp_path), "data_folder_out": str(tmp_path)}
    early, plain_open = [], open

    def open_and_look(file, mode="r", *more, **named):
        opened = plain_open(file, mode, *more, **named)
        if "w" in mode:
            early.append(reader.basic_get("jobs"))
        return opened

    monkeypatch.chdir(tmp_path)
    with Connection(transport=app.conf.broker_transport, transport_options=options) as connection:
        reader = connection.channel()
        with monkeypatch.context() as patch:
            patch.setattr(io, "open", open_and_look)
            patch.setattr("builtins.open", open_and_look)
            for number in range(3):
                connection.SimpleQueue("jobs").put(number)
                assert reader.basic_get("jobs", no_ack=True).payload == number
    assert early == [None] * 3
    assert list(tmp_path.iterdir()) == []
