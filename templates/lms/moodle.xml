<?xml version="1.0" encoding="UTF-8"?>
<quiz>
<question type="category"><category><text>$course$/top/pcaquiz/{{ category|xml }}</text></category></question>
{{ questions }}</quiz>
