import pytest


@pytest.mark.parametrize(
    ("language", "terms", "source", "target"),
    [
        ("ja", "open=開く", "Open the lid.", "蓋を開いてください。"),
        ("ja", "save=保存する", "It was saved.", "保存されました。"),
        ("ja", "shaft=軸", "Measure the shaft diameter.", "軸径を測定します。"),
        ("ko", "close=닫다; cup=컵", "Close the cup.", "컵을 닫으십시오."),
        ("ko", "turn on=켜다", "Turn on the lamp.", "램프를 켭니다."),
        ("ru", "close=закрыть", "Always close it.", "Всегда закрывайте его."),
        ("ru", "press=нажать", "Press it slowly.", "Нажимайте медленно."),
        ("pl", "block=zablokować", "Block it.", "Blokuj to."),
        ("cs", "turn on=zapnout; save=uložit", "Save it.", "Uložte to."),
        ("he", "filter=מסנן", "Look in the filters.", "הסתכל במסננים."),
        ("ar", "filter=مرشح", "Start with the filter.", "ابدأ بالمرشح."),
        ("tr", "heat=ısı", "HEAT WARNING", "ISI UYARISI"),
        ("de", "oil=Öl", "Check the oil level.", "Den Ölstand prüfen."),
        ("de", "front wheel=Vorderrad", "front and rear wheels", "Vorder- und Hinterräder"),
        ("de", "valve spring=Ventilfeder", "seat and valve spring", "Ventilsitz und -feder"),
        ("es", "rear wheel=rueda trasera", "the rear wheel too", "rueda delantera y trasera"),
        ("fr", "start=mettre en marche", "Start the motor.", "Mettez le moteur en marche."),
        ("fr", "non-slip=anti-dérapant", "a non-slip mat", "un tapis antidérapant"),
        ("de", "filter=Filter", "Clean &filter", "Fil&ter reinigen"),
        ("de", "fan=Lüfter", "Stop the fan and clean the fan.", "Lüfter anhalten und ihn putzen."),
        ("de", "drain=Ablauf", "It does not drain well.", "Es fließt nicht gut ab."),
        ("pl", "drain=odpływ", "You must drain it.", "Musisz to opróżnić."),
        ("de", "hose=Schlauch", "the end of the hose", "das Schlauchende"),
    ],
)
def test_a_term_in_its_language_s_forms_passes(reviewed, language, terms, source, target):
    done = reviewed(source, target, language, terms)
    assert done.uses and not done.findings


@pytest.mark.parametrize(
    ("language", "terms", "source", "target", "is_doubtful"),
    [
        ("de", "hose=Schlauch", "Replace the hose.", "Die Leitung ersetzen.", False),
        ("de", "drain=entleeren", "You must drain it.", "Sie müssen es kippen.", False),
        ("ru", "close=закрыть", "Close it.", "Откройте его.", False),
        ("ja", "log=ログ", "Open the log.", "プログラムを開きます。", False),
        ("de", "hose=Schlauch", "Replace the hose.", "Die Schlauchschelle ersetzen.", True),
        ("fr", "sky=ciel", "Look at the sky.", "Regardez l’arc-en-ciel.", True),
        ("ja", "pressure=圧力", "Check the pressure.", "圧力計を確認します。", True),
        ("zh", "file=文件", "Delete the file.", "删除文件夹。", True),
        ("ko", "water=물", "Check the water.", "건물을 확인하십시오.", True),
        ("de", "fan=Lüfter", "A fan, another fan", "Ein Lüfter, noch ein Gebläse", True),
        ("de", "set up=konfigurieren", "Set up.", "Konfiguration starten.", True),
        ("de", "driver=Fahrer", "Ask the driver.", "Die Fahrerin fragen.", True),
        ("de", "test bench=Prüfstand", "Test bench legs daily.", "Bankbeine täglich prüfen.", True),
    ],
)
def test_a_missing_term_is_an_error_or_a_doubt(
    reviewed, language, terms, source, target, is_doubtful
):
    done = reviewed(source, target, language, terms)
    assert [(use.is_missing, use.is_doubtful) for use in done.uses] == [(True, is_doubtful)]
    assert [f.severity for f in done.findings] == ["warning" if is_doubtful else "error"]
