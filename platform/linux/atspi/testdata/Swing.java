import java.awt.BorderLayout;
import java.awt.GridLayout;
import javax.swing.*;
import javax.swing.event.DocumentEvent;
import javax.swing.event.DocumentListener;
import javax.swing.table.DefaultTableModel;
import javax.swing.text.JTextComponent;

/** A Swing window that prints what really happens to it. Run it with: java Swing.java */
public class Swing {
    public static void main(String[] args) {
        SwingUtilities.invokeLater(Swing::show);
    }

    static void show() {
        JFrame frame = new JFrame("Stock");
        JPanel form = new JPanel(new GridLayout(0, 2));
        field(form, "Customer", new JTextField("Nobody"));
        field(form, "Notes", new JTextArea("First line", 2, 10));
        JComboBox<String> size = new JComboBox<>(new String[] {"Small", "Medium", "Large"});
        size.addActionListener(e -> System.out.println("size " + size.getSelectedItem()));
        labelled(form, "Size", size);
        JCheckBox urgent = new JCheckBox("Urgent");
        urgent.addActionListener(e -> System.out.println("urgent " + urgent.isSelected()));
        form.add(urgent);
        JButton count = new JButton("Count");
        count.addActionListener(e -> System.out.println("clicked Count"));
        form.add(count);

        DefaultTableModel stock = new DefaultTableModel(new String[] {"Part", "Qty"}, 0);
        DefaultListModel<String> towns = new DefaultListModel<>();
        for (int row = 1; row <= 60; row++) {
            stock.addRow(new String[] {"Part " + row, "" + (100 + row)});
            towns.addElement("Town " + row);
        }
        stock.addTableModelListener(e -> System.out.println(
            "cell " + stock.getValueAt(e.getFirstRow(), 0) + " " + stock.getValueAt(e.getFirstRow(), 1)));
        JTable table = new JTable(stock);
        table.getSelectionModel().addListSelectionListener(e -> System.out.println("row " + (table.getSelectedRow() + 1)));
        JList<String> list = new JList<>(towns);
        list.addListSelectionListener(e -> System.out.println("chose " + list.getSelectedValue()));
        JTree tree = new JTree(); // its sample has colors, sports and food
        for (int row = 3; row > 0; row--) tree.expandRow(row);
        tree.addTreeSelectionListener(e -> System.out.println("chose " + e.getPath().getLastPathComponent()));

        JMenu file = new JMenu("File");
        file.add("Refresh").addActionListener(e -> System.out.println("chose Refresh"));
        file.add("About").addActionListener(e -> {
            JOptionPane.showMessageDialog(frame, "Sixty parts", "About", JOptionPane.PLAIN_MESSAGE);
            System.out.println("closed About");
        });
        JMenu recent = new JMenu("Recent");
        for (int i = 1; i <= 18; i++) { // too many for the window, so that they get one of their own
            String name = "List " + i;
            recent.add(name).addActionListener(e -> System.out.println("chose " + name));
        }
        file.add(recent);
        frame.setJMenuBar(new JMenuBar());
        frame.getJMenuBar().add(file);
        frame.add(form, BorderLayout.NORTH);
        frame.add(new JScrollPane(table));
        frame.add(new JScrollPane(list), BorderLayout.EAST);
        frame.add(new JScrollPane(tree), BorderLayout.WEST);
        frame.setDefaultCloseOperation(JFrame.EXIT_ON_CLOSE);
        frame.setBounds(40, 30, 560, 340);
        frame.setVisible(true);
    }

    static void labelled(JPanel form, String name, JComponent control) {
        JLabel label = new JLabel(name);
        label.setLabelFor(control);
        form.add(label);
        form.add(control);
    }

    static void field(JPanel form, String name, JTextComponent field) {
        labelled(form, name, field);
        field.getDocument().addDocumentListener(new DocumentListener() {
            public void insertUpdate(DocumentEvent e) { changedUpdate(e); }
            public void removeUpdate(DocumentEvent e) { changedUpdate(e); }
            public void changedUpdate(DocumentEvent e) { System.out.println(name + " " + field.getText().replace("\n", "|")); }
        });
    }
}
