package org.termwise.omegat;

import java.awt.GridLayout;
import java.awt.Window;
import javax.swing.JLabel;
import javax.swing.JOptionPane;
import javax.swing.JPanel;
import javax.swing.JPasswordField;
import javax.swing.JTextField;
import org.omegat.util.Preferences;

/** Where the server is. Kept in OmegaT's preferences. */
final class Settings {
    private static final String[] KEYS = {
        "termwise_address", "termwise_token", "termwise_certificate", "termwise_profile"
    };
    private static final String[] LABELS = {
        "Address (empty: localhost:8501)",
        "Token, if the server has one",
        "Certificate file, for a server on another machine",
        "Profile on the server (empty: one for each project)"
    };

    final String address = read(0, "localhost:8501");
    final String token = read(1, System.getenv().getOrDefault("TERMWISE_TOKEN", ""));
    final String certificate = read(2, "");
    final String profile = read(3, "");

    static Settings load() {
        return new Settings();
    }

    private static String read(int index, String usual) {
        String value = Preferences.getPreference(KEYS[index]).trim();
        return value.isEmpty() ? usual : value;
    }

    /** Whether the user saved. */
    static boolean edit(Window parent) {
        JPanel panel = new JPanel(new GridLayout(0, 1, 0, 2));
        JTextField[] fields = new JTextField[KEYS.length];
        for (int i = 0; i < KEYS.length; i++) {
            fields[i] = KEYS[i].endsWith("token") ? new JPasswordField(40) : new JTextField(40);
            fields[i].setText(Preferences.getPreference(KEYS[i]));
            JLabel label = new JLabel(LABELS[i]);
            label.setLabelFor(fields[i]);
            panel.add(label);
            panel.add(fields[i]);
        }
        int answer = JOptionPane.showConfirmDialog(
                parent, panel, "Termwise", JOptionPane.OK_CANCEL_OPTION, JOptionPane.PLAIN_MESSAGE);
        if (answer != JOptionPane.OK_OPTION) {
            return false;
        }
        for (int i = 0; i < KEYS.length; i++) {
            Preferences.setPreference(KEYS[i], fields[i].getText().trim());
        }
        Preferences.save();
        return true;
    }
}
