//nolint:revive // C names
package win32

// UI Automation.
const (
	UIA_RuntimeIdPropertyId                         = 30000
	UIA_BoundingRectanglePropertyId                 = 30001
	UIA_ControlTypePropertyId                       = 30003
	UIA_NamePropertyId                              = 30005
	UIA_AcceleratorKeyPropertyId                    = 30006
	UIA_AccessKeyPropertyId                         = 30007
	UIA_HasKeyboardFocusPropertyId                  = 30008
	UIA_IsEnabledPropertyId                         = 30010
	UIA_AutomationIdPropertyId                      = 30011
	UIA_ClassNamePropertyId                         = 30012
	UIA_HelpTextPropertyId                          = 30013
	UIA_IsPasswordPropertyId                        = 30019
	UIA_NativeWindowHandlePropertyId                = 30020
	UIA_IsOffscreenPropertyId                       = 30022
	UIA_IsExpandCollapsePatternAvailablePropertyId  = 30028
	UIA_IsGridItemPatternAvailablePropertyId        = 30029
	UIA_IsInvokePatternAvailablePropertyId          = 30031
	UIA_IsRangeValuePatternAvailablePropertyId      = 30033
	UIA_IsScrollPatternAvailablePropertyId          = 30034
	UIA_IsScrollItemPatternAvailablePropertyId      = 30035
	UIA_IsSelectionItemPatternAvailablePropertyId   = 30036
	UIA_IsTextPatternAvailablePropertyId            = 30040
	UIA_IsTogglePatternAvailablePropertyId          = 30041
	UIA_IsValuePatternAvailablePropertyId           = 30043
	UIA_ValueValuePropertyId                        = 30045
	UIA_ValueIsReadOnlyPropertyId                   = 30046
	UIA_RangeValueValuePropertyId                   = 30047
	UIA_GridItemRowPropertyId                       = 30064
	UIA_ExpandCollapseExpandCollapseStatePropertyId = 30070
	UIA_WindowIsModalPropertyId                     = 30077
	UIA_SelectionItemIsSelectedPropertyId           = 30079
	UIA_ToggleToggleStatePropertyId                 = 30086
	UIA_LegacyIAccessibleStatePropertyId            = 30096
	UIA_LegacyIAccessibleDefaultActionPropertyId    = 30100
	UIA_AriaRolePropertyId                          = 30101
	UIA_AriaPropertiesPropertyId                    = 30102
	UIA_IsItemContainerPatternAvailablePropertyId   = 30108

	UIA_ButtonControlTypeId      = 50000
	UIA_CheckBoxControlTypeId    = 50002
	UIA_ComboBoxControlTypeId    = 50003
	UIA_EditControlTypeId        = 50004
	UIA_HyperlinkControlTypeId   = 50005
	UIA_ImageControlTypeId       = 50006
	UIA_ListItemControlTypeId    = 50007
	UIA_ListControlTypeId        = 50008
	UIA_MenuControlTypeId        = 50009
	UIA_MenuBarControlTypeId     = 50010
	UIA_MenuItemControlTypeId    = 50011
	UIA_ProgressBarControlTypeId = 50012
	UIA_RadioButtonControlTypeId = 50013
	UIA_ScrollBarControlTypeId   = 50014
	UIA_SliderControlTypeId      = 50015
	UIA_SpinnerControlTypeId     = 50016
	UIA_TabItemControlTypeId     = 50019
	UIA_TextControlTypeId        = 50020
	UIA_ToolBarControlTypeId     = 50021
	UIA_ToolTipControlTypeId     = 50022
	UIA_TreeControlTypeId        = 50023
	UIA_TreeItemControlTypeId    = 50024
	UIA_DataGridControlTypeId    = 50028
	UIA_DataItemControlTypeId    = 50029
	UIA_DocumentControlTypeId    = 50030
	UIA_SplitButtonControlTypeId = 50031
	UIA_WindowControlTypeId      = 50032
	UIA_HeaderControlTypeId      = 50034
	UIA_HeaderItemControlTypeId  = 50035
	UIA_TableControlTypeId       = 50036
	UIA_TitleBarControlTypeId    = 50037

	UIA_InvokePatternId            = 10000
	UIA_ValuePatternId             = 10002
	UIA_ExpandCollapsePatternId    = 10005
	UIA_SelectionItemPatternId     = 10010
	UIA_TextPatternId              = 10014
	UIA_TogglePatternId            = 10015
	UIA_ScrollItemPatternId        = 10017
	UIA_LegacyIAccessiblePatternId = 10018

	TreeScope_Element             = 1
	TreeScope_Children            = 2
	ToggleState_On                = 1
	ToggleState_Indeterminate     = 2
	ExpandCollapseState_Collapsed = 0
	ExpandCollapseState_LeafNode  = 3

	UIA_E_ELEMENTNOTAVAILABLE = 0x80040201
	UIA_E_NOTSUPPORTED        = 0x80040204
	UIA_E_INVALIDOPERATION    = 0x80131509
	UIA_E_TIMEOUT             = 0x80131505
)

// MSAA.
const (
	ROLE_SYSTEM_MENUBAR        = 0x2
	ROLE_SYSTEM_SCROLLBAR      = 0x3
	ROLE_SYSTEM_ALERT          = 0x8
	ROLE_SYSTEM_WINDOW         = 0x9
	ROLE_SYSTEM_MENUPOPUP      = 0xB
	ROLE_SYSTEM_MENUITEM       = 0xC
	ROLE_SYSTEM_DOCUMENT       = 0xF
	ROLE_SYSTEM_DIALOG         = 0x12
	ROLE_SYSTEM_TOOLBAR        = 0x16
	ROLE_SYSTEM_TABLE          = 0x18
	ROLE_SYSTEM_COLUMNHEADER   = 0x19
	ROLE_SYSTEM_ROWHEADER      = 0x1A
	ROLE_SYSTEM_ROW            = 0x1C
	ROLE_SYSTEM_CELL           = 0x1D
	ROLE_SYSTEM_LINK           = 0x1E
	ROLE_SYSTEM_LIST           = 0x21
	ROLE_SYSTEM_LISTITEM       = 0x22
	ROLE_SYSTEM_OUTLINE        = 0x23
	ROLE_SYSTEM_OUTLINEITEM    = 0x24
	ROLE_SYSTEM_PAGETAB        = 0x25
	ROLE_SYSTEM_GRAPHIC        = 0x28
	ROLE_SYSTEM_STATICTEXT     = 0x29
	ROLE_SYSTEM_TEXT           = 0x2A
	ROLE_SYSTEM_PUSHBUTTON     = 0x2B
	ROLE_SYSTEM_CHECKBUTTON    = 0x2C
	ROLE_SYSTEM_RADIOBUTTON    = 0x2D
	ROLE_SYSTEM_COMBOBOX       = 0x2E
	ROLE_SYSTEM_DROPLIST       = 0x2F
	ROLE_SYSTEM_PROGRESSBAR    = 0x30
	ROLE_SYSTEM_SLIDER         = 0x33
	ROLE_SYSTEM_SPINBUTTON     = 0x34
	ROLE_SYSTEM_BUTTONDROPDOWN = 0x38
	ROLE_SYSTEM_BUTTONMENU     = 0x39
	ROLE_SYSTEM_SPLITBUTTON    = 0x3E

	STATE_SYSTEM_UNAVAILABLE = 0x1
	STATE_SYSTEM_SELECTED    = 0x2
	STATE_SYSTEM_FOCUSED     = 0x4
	STATE_SYSTEM_PRESSED     = 0x8
	STATE_SYSTEM_CHECKED     = 0x10
	STATE_SYSTEM_MIXED       = 0x20
	STATE_SYSTEM_READONLY    = 0x40
	STATE_SYSTEM_DEFAULT     = 0x100
	STATE_SYSTEM_EXPANDED    = 0x200
	STATE_SYSTEM_COLLAPSED   = 0x400
	STATE_SYSTEM_BUSY        = 0x800
	STATE_SYSTEM_INVISIBLE   = 0x8000
	STATE_SYSTEM_OFFSCREEN   = 0x10000
	STATE_SYSTEM_PROTECTED   = 0x20000000
	STATE_SYSTEM_HASPOPUP    = 0x40000000

	CHILDID_SELF      = 0
	SELFLAG_TAKEFOCUS = 0x1
)
