//! Buttons and forms. Each is made with its command, and a click is answered by rendering the view
//! again to look for its id. So a page can only do what its screen offers now.

use std::borrow::Cow;
use std::cell::Cell;

use maud::{Markup, Render, html};

use crate::session::command::Command;

#[derive(Default)]
pub struct Controls<'a> {
    /// The id that is looked for, and the text of its field.
    wanted: Option<(&'a str, &'a str)>,
    found: Cell<Option<Command>>,
}

pub struct Button {
    id: Cow<'static, str>,
    label: Markup,
    class: Option<&'static str>,
    icon: Option<&'static str>,
    key: Option<&'static str>,
    /// The button's name for a screen reader, where the label alone would not tell it from others.
    name: Option<String>,
    /// Present for one of several choices, of which one is in force.
    is_pressed: Option<bool>,
}

/// A form of one field.
pub struct Field<'a> {
    pub id: &'a str,
    pub label: &'a str,
    pub submit: &'a str,
    pub kind: FieldKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FieldKind {
    /// The one thing that its screen asks for.
    Main,
    /// Like `Main`, and hidden from onlookers.
    Secret,
    Minor,
}

impl<'a> Controls<'a> {
    pub fn looking_for(id: &'a str, text: &'a str) -> Self {
        Self {
            wanted: Some((id, text)),
            ..Self::default()
        }
    }

    pub fn found(self) -> Option<Command> {
        self.found.into_inner()
    }

    pub fn offer(&self, id: &str, command: impl FnOnce(String) -> Command) {
        if let Some((_, text)) = self.wanted.filter(|&(wanted, _)| wanted == id) {
            self.found.set(Some(command(text.into())));
        }
    }

    /// A button whose label is its id.
    pub fn button(&self, label: &'static str, command: Command) -> Button {
        self.with_id(label, label, command)
    }

    /// A button for one of several things, like "Replay" and "run 12".
    pub fn button_for(&self, label: &str, thing: &str, command: Command) -> Button {
        let id = format!("{label} {thing}");
        Button {
            name: Some(id.clone()),
            ..self.with_id(id, label, command)
        }
    }

    pub fn with_id(
        &self,
        id: impl Into<Cow<'static, str>>,
        label: impl Render,
        command: Command,
    ) -> Button {
        let id = id.into();
        self.offer(&id, |_| command);
        Button {
            id,
            label: label.render(),
            class: None,
            icon: None,
            key: None,
            name: None,
            is_pressed: None,
        }
    }

    pub fn form(&self, field: Field<'_>, command: impl FnOnce(String) -> Command) -> Markup {
        self.offer(field.id, command);
        let (is_main, is_secret) = (
            field.kind != FieldKind::Minor,
            field.kind == FieldKind::Secret,
        );
        html! {
            form.ask.main[is_main] id=(field.id) {
                label {
                    span { (field.label) }
                    input type=(if is_secret { "password" } else { "text" }) required autofocus[is_main]
                        placeholder=" " dir="auto" autocomplete="off" autocapitalize="none" autocorrect="off"
                        spellcheck="false" enterkeyhint="go";
                }
                button.primary[is_main] { (field.submit) }
            }
        }
    }
}

impl Button {
    pub fn class(self, class: &'static str) -> Self {
        let class = Some(class);
        Self { class, ..self }
    }

    pub fn primary(self) -> Self {
        self.class("primary")
    }

    /// The primary button that Enter presses.
    pub fn main(self) -> Self {
        self.primary().key("Enter")
    }

    pub fn pressed(self, is_pressed: bool) -> Self {
        let is_pressed = Some(is_pressed);
        Self { is_pressed, ..self }
    }

    pub fn icon(self, icon: &'static str) -> Self {
        let icon = Some(icon);
        Self { icon, ..self }
    }

    /// The browser's names of the keys that press it, with spaces between.
    pub fn key(self, key: &'static str) -> Self {
        let key = Some(key);
        Self { key, ..self }
    }
}

impl Render for Button {
    fn render(&self) -> Markup {
        html! {
            button type="button" value=(self.id) class=[self.class] data-keys=[self.key] aria-label=[&self.name] aria-pressed=[self.is_pressed] {
                @if let Some(icon) = self.icon { (sprite(icon)) }
                span { (self.label) }
            }
        }
    }
}

pub fn sprite(name: &str) -> Markup {
    html! { svg.sprite aria-hidden="true" { use href={ "#s-" (name) } {} } }
}

/// A button that copies the text of the element with an id.
pub fn copy_button(label: &str, id: &str) -> Markup {
    html! { button type="button" data-copies=(id) { (label) } }
}
