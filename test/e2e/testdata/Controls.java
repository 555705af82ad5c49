import java.awt.GridLayout;
import javax.swing.*;
import javax.swing.table.DefaultTableModel;

/** What controls.py is, in Swing. Run it with: java Controls.java */
public class Controls {
    static final JPanel form = new JPanel(new GridLayout(0, 2));

    static <T extends JComponent> T row(String name, T control) {
        JLabel label = new JLabel(name);
        label.setLabelFor(control);
        form.add(label);
        form.add(control);
        return control;
    }

    static void say(String name, Object value) {
        System.out.println(name + " " + value);
    }

    static JSpinner spinner(String name, SpinnerModel model) {
        model.addChangeListener(e -> say(name, model.getValue()));
        return row(name, new JSpinner(model));
    }

    public static void main(String[] args) {
        SwingUtilities.invokeLater(() -> {
            JSlider volume = row("Volume", new JSlider(0, 100, 10));
            volume.addChangeListener(e -> say("Volume", volume.getValue()));
            spinner("Guests", new SpinnerNumberModel(1, 1, 12, 1));
            spinner("Price", new SpinnerNumberModel(0.0, 0.0, 99.0, 0.01));
            spinner("Locked", new SpinnerNumberModel(0, 0, 9, 1)).setEnabled(false);
            for (AbstractButton box : new AbstractButton[] {row("", new JCheckBox("Gift wrap")), row("", new JToggleButton("Wi-Fi"))}) {
                box.addItemListener(e -> say(box.getText(), box.isSelected() ? "True" : "False"));
            }
            JComboBox<String> country = row("Country", new JComboBox<>(new String[] {"France", "Peru", "Japan"}));
            country.addActionListener(e -> say("Country", country.getSelectedItem()));
            JComboBox<String> town = row("Town", new JComboBox<>(new String[] {"Lima", "Osaka", "Paris"}));
            town.setEditable(true);
            town.addActionListener(e -> say("Town", town.getSelectedItem()));
            JTextField name = row("Name", new JTextField("Ada"));
            name.addCaretListener(e -> say("Name", name.getText()));
            DefaultTableModel parts = new DefaultTableModel(new Object[][] {{"Bolts", "17"}}, new String[] {"Part", "Stock"});
            parts.addTableModelListener(e -> say("Cell", parts.getValueAt(0, 1)));
            row("Parts", new JTable(parts));
            JTextArea notes = new JTextArea("-- one fish, two fish\n" + "line\n".repeat(200) + "the last fish");
            notes.addCaretListener(e -> say("selected", "'" + (notes.getSelectedText() == null ? "" : notes.getSelectedText()) + "' "
                + notes.getSelectionStart()));
            row("Notes", new JScrollPane(notes));
            JFrame frame = new JFrame("Controls");
            frame.add(form);
            frame.setBounds(40, 30, 560, 500);
            frame.setVisible(true);
        });
    }
}
