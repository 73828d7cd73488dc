package org.termwise.omegat;

import java.awt.BorderLayout;
import java.awt.Color;
import java.awt.Container;
import javax.swing.BorderFactory;
import javax.swing.JLabel;
import javax.swing.SwingUtilities;
import org.omegat.core.Core;

/** A line above the editor. What the suggestion pane shows could be inserted as a translation. */
final class Notices {
    private static final Color WARNING = new Color(0xFFF3CD);

    private JLabel line;
    private String segment = "";
    private String files = "";

    void showSegment(String text) {
        SwingUtilities.invokeLater(() -> show(text, files));
    }

    void showFiles(String text) {
        SwingUtilities.invokeLater(() -> show(segment, text));
    }

    private void show(String aboutSegment, String aboutFiles) {
        segment = aboutSegment;
        files = aboutFiles;
        if (Core.getMainWindow() == null || Core.getMainWindow().getApplicationFrame() == null) {
            return;
        }
        Container window = Core.getMainWindow().getApplicationFrame().getContentPane();
        if (line == null) {
            line = new JLabel();
            line.setBorder(BorderFactory.createEmptyBorder(3, 8, 3, 8));
            window.add(line, BorderLayout.NORTH);
        }
        String text = (segment + " " + files).trim();
        // With this start Swing never reads it as HTML. Empty, it keeps its height, or the editor would jump.
        line.setText(text.isEmpty() ? " " : "Termwise: " + text);
        line.setToolTipText(text.isEmpty() ? null : line.getText());
        line.setOpaque(!text.isEmpty());
        line.setBackground(WARNING);
        line.setForeground(Color.BLACK);
        window.revalidate();
        line.repaint();
    }
}
