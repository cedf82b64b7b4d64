from django.contrib.auth.models import Group

from metadata.compiled import compiled


def test_the_sql_is_written_once_and_the_rows_are_read_each_time(db):
    built = []

    @compiled
    def named(*names):
        built.append(names)
        return Group.objects.filter(name__in=names)

    assert named("100% 's") == []
    odd, other = Group.objects.create(name="100% 's"), Group.objects.create(name="other")
    assert (named("100% 's"), named("other"), named()) == ([odd], [other], [])
    odd.delete()
    assert named("100% 's") == []
    assert built == [("100% 's",), ("other",), ()]
