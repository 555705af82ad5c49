"""A Qt window with the caret in a password field, which prints what happens to it."""
from PyQt5.QtWidgets import QApplication, QLineEdit, QPushButton, QVBoxLayout, QWidget

app = QApplication(["login"])
window = QWidget(windowTitle="Log in")
secret = QLineEdit(echoMode=QLineEdit.Password, accessibleName="Secret")
secret.textChanged.connect(lambda: print("typed", flush=True))
delete = QPushButton("&Delete account", clicked=lambda: print("deleted", flush=True))
column = QVBoxLayout(window)
column.addWidget(secret)
column.addWidget(delete)
window.show()
app.exec()
