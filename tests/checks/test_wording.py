"""Language, negation, slips of the hand, placeholders and tags."""

import pytest

from termwise.checks.numbers import numbers

CLOSE = "Close the window before you leave the room."


@pytest.mark.parametrize(
    ("language", "source", "target", "expected"),
    [
        ("de", CLOSE, "Fermez la fenêtre avant de quitter la pièce.", "wrong-language"),
        ("pt", CLOSE, "Cierre la ventana antes de salir de la habitación.", "wrong-language"),
        ("ru", CLOSE, "Schließen Sie das Fenster, bevor Sie gehen.", "wrong-language"),
        ("uk", CLOSE, "Закройте окно, прежде чем выйти из комнаты.", "wrong-language"),
        ("zh", CLOSE, "部屋を出る前に窓を閉めてください。", "wrong-language"),
        ("de", "Open the door.", "Ouvrez la porte.", "wrong-language?"),
        ("de", "Change the filter.", "Changez le filtre.", "wrong-language?"),
        ("de", "Do not go in without a mask.", "Gehen Sie ohne Maske hinein.", "negation?"),
        ("sr", CLOSE, "Zatvorite prozor pre nego što izađete iz sobe.", ""),
        ("de", CLOSE, "Schließen Sie das Fenster before you leave the room.", "leftover?"),
        ("de", 'Click "send it to them".', 'Auf "send it to them" klicken.', ""),
        ("de", "Delete", "Delete", "leftover?"),
        ("de", "Status", "Status", ""),
        ("de", "GNU tar, version 3 or later", "GNU tar, Version 3 oder neuer", ""),
        ("de", "Do not touch the fan.", "Berühren Sie den Lüfter.", "negation?"),
        ("fr", "Touch the fan.", "Ne touchez pas le ventilateur.", "negation?"),
        ("ja", "Never touch the fan.", "ファンに触れてください。", "negation?"),
        ("ja", "You must stop the fan.", "ファンを止めなければなりません。", ""),
        ("de", "The name is not valid.", "Der Name ist ungültig.", ""),
        ("ru", "Failed to save it.", "Не удалось сохранить.", ""),
        ("de", "Open the cover.", "Öffnen Sie die die Haube.", "doubled-word?"),
        ("de", "The key that opens the door", "Die Taste, die die Tür öffnet", ""),
        ("fr", "You log in.", "Vous vous connectez.", ""),
        ("de", "Open the cover.", "Die Haube  öffnen.", "spaces?"),
        ("de", "-v  be verbose", "-v  mehr ausgeben", ""),
        ("de", "Open it [see above].", "Öffnen [siehe oben.", "brackets?"),
        ("de", "1. Open it.", "1) Öffnen.", ""),
        ("ja", "Open it (slowly).", "（ゆっくり)開きます。", ""),
        ("de", "%s has %d files", "%d Dateien hat %s", "placeholders"),
        ("de", "%s has %d files", "%1$d Dateien hat %2$s", "placeholders"),
        ("de", "%-8s has %i files", "%-12s hat %d Dateien", ""),
        ("de", "Size: %d by %d", "Größe: %dx%d", ""),
        ("de", "Hello $user", "Hallo $Benutzer", "placeholders"),
        ("de", "Hello %{name}", "Hallo {name}", "placeholders"),
        ("de", "%b %e, %Y", "%d. %b %Y", ""),
        ("de", "Saved.\n", "Gespeichert.", "placeholders"),
        ("de", "Press <b>Go</b> now.", "Jetzt Los drücken.<b> </b>", "tags"),
        ("de", "Press <a><img/></a>.", "<a><img/></a> drücken.", ""),
        ("de", "Usage: cp <file>", "Aufruf: cp <Datei>", ""),
        ("fr", "Usage: cd <folder>", "Usage : cd <répertoire>", ""),
        ("de", "<standard input>", "<Standardeingabe>", ""),
        ("de", "Open <filename> now", "Jetzt gleich öffnen", "tags?"),
        ("de", "One<br>line", "Eine Zeile", "tags"),
    ],
)
def test_findings(found, language, source, target, expected):
    assert found(source, target, language) == expected


def test_a_doubt_is_no_error(reviewed):
    doubt, fault = reviewed("Take two.", "Nimm drei."), reviewed("Take 4.", "Nimm 5.")
    assert (doubt.has(numbers), doubt.has_error(numbers)) == (True, False)
    assert fault.has_error(numbers)
